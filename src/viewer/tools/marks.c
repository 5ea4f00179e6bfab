#include "viewer/tools/marks.h"

#include "render/guides/guides.h"
#include "render/guides/pen.h"
#include "viewer/overlay/canvas.h"
#include "viewer/tools/section.h"

const Colour fault_colours[3] = {[EDGE_BOUNDARY] = {1, 0.23F, 0.19F, 1},
                                 [EDGE_NON_MANIFOLD] = {1, 0.3F, 1, 1},
                                 [EDGE_FLIPPED] = {0.2F, 0.9F, 0.85F, 1}};
const Colour section_colour = {0.42F, 0.75F, 1, 1};
const Colour ruler_colour = {1, 0.78F, 0.1F, 1};

static const Colour outline_colour = {0, 0, 0, 0.65F};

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

static void draw_dot(const Picture *picture, Vec3 at, double radius, Colour colour) {
    int size = (int)radius;
    canvas_fill(picture, (Box){(int)at.x - size, (int)at.y - size, 2 * size, 2 * size}, size,
                pixel_from_colour(colour));
}

// The distance, and the steps along x, y and z that make it up.
static void draw_ruler(const Ruler *ruler, const View *view, double scale, const Picture *picture) {
    if (ruler->count == 2) {
        Vec3 a = ruler->points[0], b = ruler->points[1];
        Vec3 steps[4] = {a, {b.x, a.y, a.z}, {b.x, b.y, a.z}, b};
        for (int axis = 0; axis < 3; axis++)
            pen_scene_line(&(Pen){picture, axis_colours[axis], 1.25 * scale, 1}, view, steps[axis],
                           steps[axis + 1]);
        pen_scene_line(&(Pen){picture, outline_colour, 4 * scale, 1}, view, a, b);
        pen_scene_line(&(Pen){picture, ruler_colour, 2 * scale, 1}, view, a, b);
    }
    for (int i = 0; i < ruler->count; i++) {
        Vec3 at;
        if (!marks_place(view, ruler->points[i], &at)) continue;
        draw_dot(picture, at, 6 * scale, outline_colour);
        draw_dot(picture, at, 4 * scale, ruler_colour);
    }
}

bool marks_place(const View *view, Vec3 point, Vec3 *at) {
    *at = view_project(view, affine_point(&view->from_scene, point));
    return at->z >= view->near && at->x >= 0 && at->x <= view->width && at->y >= 0 && at->y <= view->height;
}

void marks_draw(const Tools *tools, const Model *model, const Framebuffer *shown, double scale,
                const Picture *target) {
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
    draw_ruler(&tools->ruler, &view, scale, &picture);
}
