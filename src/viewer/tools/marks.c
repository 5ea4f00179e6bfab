#include "viewer/tools/marks.h"

#include "render/guides/guides.h"
#include "render/guides/pen.h"
#include "viewer/tools/section.h"
#include "viewport/figure/canvas.h"

const Colour fault_colours[3] = {[EDGE_BOUNDARY] = {1, 0.23F, 0.19F, 1},
                                 [EDGE_NON_MANIFOLD] = {1, 0.3F, 1, 1},
                                 [EDGE_FLIPPED] = {0.2F, 0.9F, 0.85F, 1}};
const Colour section_colour = {0.42F, 0.75F, 1, 1};

bool marks_need_depth(const Tools *tools, const ViewState *state) {
    return tools->show_defects || section_is_on(state->request.frame.section);
}

// Faults behind the surface show faintly, so that none is overlooked.
static void draw_faults(const EdgeReport *report, const View *view, double scale, const Picture *picture,
                        EdgeFault fault) {
    Pen pen = {picture, fault_colours[fault], 2.5 * scale, .hidden_opacity = 0.35F};
    for (size_t i = 0; i < report->edge_count; i++)
        if (report->edges[i].fault == fault)
            pen_scene_line(&pen, view, report->edges[i].from, report->edges[i].to);
}

static void draw_section(Section section, Bounds bounds, const View *view, double scale,
                         const Picture *picture) {
    Vec3 corners[4];
    section_outline(section, bounds, corners);
    Pen pen = {picture, section_colour, 1.25 * scale, .hidden_opacity = 0};
    for (int i = 0; i < 4; i++) pen_scene_line(&pen, view, corners[i], corners[(i + 1) % 4]);
}

void marks_draw(const Tools *tools, const ViewState *state, const Framebuffer *shown, double scale,
                Typeface *typeface, const Picture *target) {
    const Model *model = state->model;
    Picture picture = *target;
    picture.depth = shown->picture.depth;
    View view = request_view(&shown->request, model->bounds);
    Section section = shown->request.frame.section;
    if (section_is_on(section)) draw_section(section, model->bulk, &view, scale, &picture);
    if (tools->show_defects && picture.depth && mesh_statistics_are_of(&model->statistics, shown->revision)) {
        draw_faults(&model->statistics.findings.report, &view, scale, &picture, EDGE_FLIPPED);
        draw_faults(&model->statistics.findings.report, &view, scale, &picture, EDGE_BOUNDARY);
        draw_faults(&model->statistics.findings.report, &view, scale, &picture, EDGE_NON_MANIFOLD);
    }
    Figure figure = tools_figure(tools, state);
    figure_draw(&figure, &view, typeface, &picture);
}
