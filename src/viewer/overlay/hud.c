#include "viewer/app.h"

#include "render/guides/guides.h"
#include "viewer/tools/section.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

// A bar that would be gone at once is only a flicker.
static const double task_delay_seconds = 0.2;

typedef struct {
    char text[48];
} Figure;

// With its digits in groups of three.
static Figure count_figure(uint64_t count) {
    char digits[24];
    int length = snprintf(digits, sizeof digits, "%" PRIu64, count);
    Figure figure = {0};
    for (int i = 0, at = 0; i < length; i++) {
        if (i > 0 && (length - i) % 3 == 0) figure.text[at++] = ',';
        figure.text[at++] = digits[i];
    }
    return figure;
}

// `power` follows the unit, as in "²". Without a unit there is only the number.
static Figure amount_figure(const App *app, double amount, const char *power) {
    const char *unit = app->model->scene->unit;
    Figure figure;
    snprintf(figure.text, sizeof figure.text, "%.6g%s%s%s", amount, unit ? " " : "", unit ? unit : "",
             unit ? power : "");
    return figure;
}

static Figure length_figure(const App *app, double length) { return amount_figure(app, length, ""); }

static void add_ruler(const App *app, Overlay *overlay) {
    const Ruler *ruler = &app->ruler;
    Panel *panel = &overlay->tools;
    Vec3 from = ruler->points[0], to = ruler->points[1], middle;
    Pixel colour = pixel_from_colour(ruler_colour);
    if (ruler->count == 1) panel_add(panel, "point", colour, "%.9g, %.9g, %.9g", from.x, from.y, from.z);
    if (ruler->count < 2) return;
    Figure distance = length_figure(app, vec3_distance(from, to));
    panel_add(panel, "distance", colour, "%s", distance.text);
    const char *const names[3] = {"  x", "  y", "  z"};
    for (int axis = 0; axis < 3; axis++)
        panel_add(panel, names[axis], pixel_from_colour(axis_colours[axis]), "%s",
                  length_figure(app, fabs(vec3_dot(vec3_sub(to, from), vec3_axis(axis, 1)))).text);

    View view = app_view(app);
    if (!marks_place(&view, vec3_lerp(from, to, 0.5), &middle)) return;
    snprintf(overlay->label, sizeof overlay->label, "%s", distance.text);
    overlay->label_x = (int)middle.x;
    overlay->label_y = (int)middle.y;
}

static void add_section(const App *app, Panel *panel) {
    Section section = app->shot.frame.section;
    int axis = vec3_nearest_axis(section.normal);
    double along = vec3_dot(section.normal, vec3_axis(axis, 1));
    Pixel colour = pixel_from_colour(section_colour);
    if (fabs(along) == vec3_length(section.normal))
        panel_add(panel, "section", colour, "%c = %s", "xyz"[axis],
                  length_figure(app, section.offset / along + 0.0).text);
    else
        panel_add(panel, "section", colour, "%.3g, %.3g, %.3g, %.6g", section.normal.x, section.normal.y,
                  section.normal.z, section.offset);
}

static void add_defects(const App *app, Panel *panel) {
    const EdgeReport *report = &app->model->statistics.findings.report;
    if (!mesh_statistics_is_current(&app->model->statistics, app->model->scene)) {
        panel_add(panel, "edges", 0, app_is_animating(app) ? "pause to check them" : "checking…");
    } else if (report->watertight) {
        panel_add(panel, "edges", 0, "watertight");
    } else {
        panel_add(panel, "open edges", pixel_from_colour(fault_colours[EDGE_BOUNDARY]), "%s",
                  count_figure(report->boundary_count).text);
        panel_add(panel, "non-manifold", pixel_from_colour(fault_colours[EDGE_NON_MANIFOLD]), "%s",
                  count_figure(report->non_manifold_count).text);
        if (report->boundary_count + report->non_manifold_count > report->edge_count)
            panel_add(panel, "highlighted", 0, "the first %s", count_figure(report->edge_count).text);
    }
}

static void add_tools(const App *app, Overlay *overlay) {
    Panel *panel = &overlay->tools;
    const Model *model = app->model;
    if (app->paused && model->scene->animator_count > 0)
        panel_add(panel, "paused", 0, "%.2f s", app->shot.seconds);
    if (app->shot.grid)
        panel_add(panel, "grid", 0, "%s", length_figure(app, guides_grid_step(model->prepared->bounds)).text);
    if (section_is_on(app->shot.frame.section)) add_section(app, panel);
    size_t hidden = model_hidden_parts(model);
    if (hidden) panel_add(panel, "hidden", 0, "%zu of %zu parts", hidden, model->scene->part_count);
    if (app->show_defects) add_defects(app, panel);
    add_ruler(app, overlay);
}

static void add_model_statistics(const App *app, Panel *panel) {
    const Model *model = app->model;
    panel_add(panel, "", 0, "%.48s", model_paths_name(&model->paths).text);
    const char *const kinds[] = {
        [PRIMITIVE_POINTS] = "points", [PRIMITIVE_LINES] = "lines", [PRIMITIVE_TRIANGLES] = "triangles"};
    for (int kind = PRIMITIVE_TRIANGLES; kind >= PRIMITIVE_POINTS; kind--) {
        uint64_t count = model_count(model, kind);
        if (count) panel_add(panel, kinds[kind], 0, "%s", count_figure(count).text);
    }
    if (model->scene->part_count > 1)
        panel_add(panel, "parts", 0, "%s", count_figure(model->scene->part_count).text);

    const Findings *findings = &app->model->statistics.findings;
    if (!findings->known) panel_add(panel, "size", 0, "measuring…");
    if (!findings->known || bounds_is_empty(findings->measures.bounds)) return;
    Vec3 size = bounds_size(findings->measures.bounds);
    panel_add(panel, "size", 0, "%.6g × %.6g × %s", size.x, size.y, length_figure(app, size.z).text);
    if (findings->measures.triangles == 0) return;
    panel_add(panel, "area", 0, "%s", amount_figure(app, findings->measures.area, "²").text);
    panel_add(panel, "volume", 0, "%s", amount_figure(app, findings->measures.volume, "³").text);
    panel_add(panel, "watertight", 0, findings->report.watertight ? "yes" : "no");
}

static void add_frame_statistics(const App *app, Panel *panel) {
    const Look *look = &app->shot.frame.look;
    panel_add(panel, "", 0, "Picture");
    panel_add(panel, "size", 0, "%d × %d", app->shot.width, app->shot.height);
    panel_add(panel, "engine", 0, "%s, %s", engine_names[look->engine], projection_names[look->projection]);
    panel_add(panel, "style", 0, "%s, %s", style_names[look->style], shading_names[look->shading]);
    panel_add(panel, "threads", 0, "%d, %s", pool_size(app->pool),
              simd_names[renderer_simd(app->refiner.renderer)]);

    panel_add(panel, "", 0, "A moving frame");
    double total = 0;
    for (int step = 0; step < FRAME_STEP_COUNT; step++) {
        panel_add(panel, frame_step_names[step], 0, "%6.2f ms", frame_meter_step_ms(&app->meter, step));
        total += frame_meter_step_ms(&app->meter, step);
    }
    panel_add(panel, "total", 0, "%6.2f ms", total);
}

static void show_task(Overlay *overlay, const char *task, const Job *job) {
    const char *step = job->progress.step;
    snprintf(overlay->task, sizeof overlay->task, "%s%s%s", task, step ? ": " : "", step ? step : "");
    overlay->percent = (int)(100 * progress_fraction(&job->progress));
}

// Of the jobs that are running, the one that the user is most likely to be waiting for.
static void add_task(const App *app, Overlay *overlay) {
    const Model *model = app->model;
    if (app->now - app->asked_at < task_delay_seconds) return;
    if (loader_is_busy(&app->loader))
        show_task(overlay, model_paths_name(&app->paths).text, &app->loader.job);
    else if (model && model->rays_job.started &&
             (app->shot.frame.look.engine == ENGINE_RAY || app->screenshot_due))
        show_task(overlay, "Preparing rays", &model->rays_job);
    else if (model && model->detail_job.started)
        show_task(overlay, "Preparing detail levels", &model->detail_job);
}

void hud_compose(const App *app, Overlay *overlay) {
    memset(overlay, 0, sizeof *overlay);
    snprintf(overlay->rate, sizeof overlay->rate, "%.1f FPS", frame_meter_rate(&app->meter));
    overlay->help = app->show_help;
    error_set(&overlay->problem, "%s", app->problem.message);
    if (app->screenshot_due)
        error_set(&overlay->message, "Drawing the screenshot…");
    else if (app->now < app->message_until)
        error_set(&overlay->message, "%s", app->message.message);
    add_task(app, overlay);
    overlay->is_alone = !app->model;
    if (!app->model) return;
    add_tools(app, overlay);
    if (!app->show_statistics) return;
    add_model_statistics(app, &overlay->statistics);
    add_frame_statistics(app, &overlay->statistics);
}
