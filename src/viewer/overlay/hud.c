#include "viewer/overlay/hud.h"

#include "base/printable.h"
#include "render/guides/guides.h"
#include "viewer/overlay/readings.h"
#include "viewer/tools/marks.h"
#include "viewer/tools/parts.h"
#include "viewer/tools/section.h"
#include "viewport/survey.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

typedef struct {
    char text[48];
} Number;

// With its digits in groups of three.
static Number count_text(uint64_t count) {
    char digits[24];
    int length = snprintf(digits, sizeof digits, "%" PRIu64, count);
    Number number = {0};
    for (int i = 0, at = 0; i < length; i++) {
        if (i > 0 && (length - i) % 3 == 0) number.text[at++] = ',';
        number.text[at++] = digits[i];
    }
    return number;
}

// `power` follows the unit, as in "²". Without a unit there is only the number.
static Number amount_text(const HudSubject *subject, double amount, const char *power) {
    const char *unit = subject->state->model->scene->unit;
    Number number;
    snprintf(number.text, sizeof number.text, "%.6g%s%s%s", amount, unit ? " " : "", unit ? unit : "",
             unit ? power : "");
    return number;
}

static Number size_text(const HudSubject *subject, double length) { return amount_text(subject, length, ""); }

// Read from the picture's depths, so it is only as fine as a pixel.
static void add_cursor(const HudSubject *subject, Overlay *overlay) {
    const Model *model = subject->state->model;
    if (!model->scene->map.is_map || !subject->shown) return;
    double x = floor(subject->cursor[0]) + 0.5, y = floor(subject->cursor[1]) + 0.5,
           depth = framebuffer_depth_at(subject->shown, x, y);
    View view = request_view(&subject->shown->request, model->bounds);
    if (isfinite(depth))
        readings_of_place(model, view_unproject(&view, x, y, depth), view_pixel_size(&view, depth),
                          overlay->cursor, sizeof overlay->cursor);
    else
        snprintf(overlay->cursor, sizeof overlay->cursor, "%.48s",
                 *model->scene->map.crs ? model->scene->map.crs : "–");
    printable_clean(overlay->cursor);
}

static void add_section(const HudSubject *subject, Panel *panel) {
    Section section = subject->state->request.frame.section;
    int axis = vec3_nearest_axis(section.normal);
    double along = vec3_dot(section.normal, vec3_axis(axis, 1));
    Pixel colour = pixel_from_colour(section_colour);
    const Scene *scene = subject->state->model->scene;
    double exaggeration = axis == 2 ? survey_exaggeration(scene) : 1;
    if (fabs(along) == vec3_length(section.normal))
        panel_add(panel, "section", colour, "%c = %s", "xyz"[axis],
                  length_text(section.offset / along / exaggeration, scene->unit).text);
    else
        panel_add(panel, "section", colour, "%.3g, %.3g, %.3g, %.6g", section.normal.x, section.normal.y,
                  section.normal.z, section.offset);
}

static void add_defects(const HudSubject *subject, Panel *panel) {
    const EdgeReport *report = &subject->state->model->statistics.findings.report;
    if (!subject->shown ||
        !mesh_statistics_are_of(&subject->state->model->statistics, subject->shown->revision)) {
        panel_add(panel, "edges", 0,
                  view_state_is_animating(subject->state) ? "pause to check them" : "checking…");
        return;
    }
    if (report->watertight) {
        panel_add(panel, "edges", 0, "watertight");
    } else {
        panel_add(panel, "open edges", pixel_from_colour(fault_colours[EDGE_BOUNDARY]), "%s",
                  count_text(report->boundary_count).text);
        panel_add(panel, "non-manifold", pixel_from_colour(fault_colours[EDGE_NON_MANIFOLD]), "%s",
                  count_text(report->non_manifold_count).text);
    }
    if (report->flipped_count)
        panel_add(panel, "flipped faces", pixel_from_colour(fault_colours[EDGE_FLIPPED]), "%s",
                  count_text(report->flipped_count).text);
    if (report->boundary_count + report->non_manifold_count + 3 * report->flipped_count > report->edge_count)
        panel_add(panel, "highlighted", 0, "the first %s", count_text(report->edge_count).text);
}

// For a user who has flown out of the scene.
static void add_way_back(const HudSubject *subject, Overlay *overlay) {
    static const char *const arrows[] = {"→", "↘", "↓", "↙", "←", "↖", "↑", "↗"};
    const Model *model = subject->state->model;
    const Framebuffer *shown = subject->shown;
    if (!shown || model->poser.hidden_count == model->scene->part_count ||
        camera_equals(&shown->request.frame.camera, &model->first_request.frame.camera) ||
        !framebuffer_is_blank(shown))
        return;
    View view = request_view(&shown->request, model->bounds);
    Vec3 towards = affine_point(&view.from_scene, bounds_centre(model->bulk));
    if (!vec3_is_finite(towards)) return;
    snprintf(overlay->way_back, sizeof overlay->way_back, "%s The scene is %s   %s returns to it",
             arrows[(lround(atan2(towards.y, towards.x) * 4 / PI) + 8) % 8],
             towards.z < 0 ? "behind you" : "that way",
             keys_name(subject->messages->layout, ACTION_RESET_VIEW).text);
}

static void add_tools(const HudSubject *subject, Overlay *overlay) {
    Panel *panel = &overlay->tools;
    const Model *model = subject->state->model;
    if (subject->state->paused && model->scene->animator_count > 0)
        panel_add(panel, "paused", 0, "%.2f s", subject->state->request.seconds);
    if (subject->state->request.grid)
        panel_add(panel, "grid", 0, "%s", size_text(subject, guides_grid_step(model->bounds)).text);
    if (section_is_on(subject->state->request.frame.section)) add_section(subject, panel);
    uint32_t selected = parts_first_selected(model);
    if (model->poser.selected_count > 1)
        panel_add(panel, "selected", 0, "%zu parts", model->poser.selected_count);
    else if (selected != NO_PART_INDEX)
        panel_add(panel, "selected", 0, "%.100s", model->scene->parts[selected].name);
    size_t hidden = model->poser.hidden_count;
    if (hidden) panel_add(panel, "hidden", 0, "%zu of %zu parts", hidden, model->scene->part_count);
    if (subject->tools->show_defects) add_defects(subject, panel);
    readings_of_view(subject->state, panel);
    readings_of_marks(subject->tools, model, panel);
    add_cursor(subject, overlay);
    add_way_back(subject, overlay);
}

static void add_model_statistics(const HudSubject *subject, Panel *panel) {
    const Model *model = subject->state->model;
    panel_add(panel, "", 0, "%.48s", model_paths_name(&model->paths).text);
    const char *const kinds[] = {
        [PRIMITIVE_POINTS] = "points", [PRIMITIVE_LINES] = "lines", [PRIMITIVE_TRIANGLES] = "triangles"};
    for (int kind = PRIMITIVE_TRIANGLES; kind >= PRIMITIVE_POINTS; kind--) {
        uint64_t count = model->statistics.counts[kind];
        if (count) panel_add(panel, kinds[kind], 0, "%s", count_text(count).text);
    }
    if (model->scene->part_count > 1)
        panel_add(panel, "parts", 0, "%s", count_text(model->scene->part_count).text);

    const Findings *findings = &subject->state->model->statistics.findings;
    if (!findings->known) panel_add(panel, "size", 0, "measuring…");
    if (!findings->known || bounds_is_empty(findings->measures.bounds)) return;
    Vec3 size = bounds_size(findings->measures.bounds);
    panel_add(panel, "size", 0, "%.6g × %.6g × %s", size.x, size.y, size_text(subject, size.z).text);
    if (findings->measures.triangles == 0) return;
    panel_add(panel, "area", 0, "%s", amount_text(subject, findings->measures.area, "²").text);
    panel_add(panel, "volume", 0, "%s", amount_text(subject, findings->measures.volume, "³").text);
    panel_add(panel, "watertight", 0, findings->report.watertight ? "yes" : "no");
    if (findings->report.flipped_count)
        panel_add(panel, "flipped", 0, "%s", count_text(findings->report.flipped_count).text);
}

static void add_frame_statistics(const Hud *hud, const FrameRequest *request, Panel *panel) {
    const Look *look = &request->frame.look;
    panel_add(panel, "", 0, "Picture");
    panel_add(panel, "size", 0, "%d × %d", request->width, request->height);
    panel_add(panel, "engine", 0, "%s, %s", engine_names[look->engine], projection_names[look->projection]);
    panel_add(panel, "style", 0, "%s, %s", style_names[look->style], shading_names[look->shading]);
    panel_add(panel, "threads", 0, "%d, %s", hud->threads, simd_names[hud->simd]);

    panel_add(panel, "", 0, "A moving frame");
    double total = 0;
    for (int step = 0; step < FRAME_STEP_COUNT; step++) {
        panel_add(panel, frame_step_names[step], 0, "%6.2f ms", frame_meter_step_ms(&hud->meter, step));
        total += frame_meter_step_ms(&hud->meter, step);
    }
    panel_add(panel, "total", 0, "%6.2f ms", total);
}

static void add_task(const HudSubject *subject, Overlay *overlay) {
    const char *step = subject->progress->step;
    snprintf(overlay->task, sizeof overlay->task, "%s%s%s", subject->task, step ? ": " : "",
             step ? step : "");
    overlay->percent = step ? (int)(100 * progress_fraction(subject->progress)) : -1;
}

bool hud_compose(Hud *hud, const HudSubject *subject) {
    Overlay overlay;
    memset(&overlay, 0, sizeof overlay);
    snprintf(overlay.rate, sizeof overlay.rate, "%.1f FPS", frame_meter_rate(&hud->meter));
    overlay.help = hud->show_help;
    overlay.left = subject->left;
    overlay.bottom = subject->bottom;
    error_set(&overlay.problem, "%s", subject->messages->problem.message);
    error_set(&overlay.message, "%s", messages_note(subject->messages));
    if (subject->task) add_task(subject, &overlay);
    overlay.is_alone = !subject->state->model;
    if (subject->state->model) add_tools(subject, &overlay);
    if (subject->state->model && hud->show_statistics) {
        add_model_statistics(subject, &overlay.statistics);
        add_frame_statistics(hud, &subject->state->request, &overlay.statistics);
    }
    bool changed = memcmp(&overlay, &hud->overlay, sizeof overlay) != 0;
    hud->overlay = overlay;
    return changed;
}

bool hud_init(Hud *hud, Error *error) {
    hud->fonts = (OverlayFonts){typeface_create(error), typeface_create(error)};
    return hud->fonts.text && hud->fonts.help;
}

void hud_release(Hud *hud) {
    typeface_destroy(hud->fonts.text);
    typeface_destroy(hud->fonts.help);
}
