#include "viewer/overlay/readings.h"
#include "base/memory.h"

#include "base/file.h"
#include "base/printable.h"
#include "render/guides/guides.h"
#include "settings/value.h"
#include "viewer/tools/marks.h"
#include "viewport/survey.h"

#include <stdio.h>

static int decimals_for(double precision) {
    return isnormal(precision) ? (int)clamp(ceil(-log10(precision) - 1e-9), 0, 12) : 3;
}

// What rounds to zero would otherwise keep its minus sign.
static double signless(double value, int decimals) {
    return fabs(value) < 0.5 * pow(10, -decimals) ? 0 : value;
}

static void write_place(const Scene *scene, Vec3 place, double precision, char *text, size_t size) {
    const double *per_degree = scene->map.per_degree;
    int decimals = decimals_for(precision);
    if (per_degree[0] != 0) {
        int more = decimals_for(precision / per_degree[1]);
        snprintf(text, size, "%.*f°, %.*f°, %.*f", more, place.x / per_degree[0], more,
                 place.y / per_degree[1], decimals, place.z);
    } else {
        snprintf(text, size, "%.*f, %.*f, %.*f", decimals, signless(place.x, decimals), decimals,
                 signless(place.y, decimals), decimals, signless(place.z, decimals));
    }
}

void readings_of_place(const Model *model, Vec3 place, double precision, char *text, size_t size) {
    place.z /= survey_exaggeration(model->scene);
    write_place(model->scene, place, precision, text, size);
}

// To a thousandth, or finer on a small model.
static void add_point(const Model *model, const char *name, Vec3 point, Panel *panel) {
    char text[sizeof panel->rows->value];
    write_place(model->scene, point, fmin(1e-3, 1e-4 * model_size(model)), text, sizeof text);
    panel_add(panel, name, pixel_from_colour(ruler_colour), "%s", text);
}

static void add_source(const MarkSource *source, const Model *model, Panel *panel) {
    const Mesh *mesh = &model->scene->meshes[source->mesh];
    if (source->snapped != SNAP_NONE) panel_add(panel, "on", 0, "%s", snap_names[source->snapped]);
    if (source->circle.radius > 0)
        panel_add(panel, "diameter", pixel_from_colour(ruler_colour), "%s",
                  diameter_text(&source->circle, model->scene->unit).text);
    if (mesh->file < model->paths.files.count)
        panel_add(panel, "file", 0, "%.48s", path_name(model->paths.files.paths[mesh->file]));
    const char *part = model->scene->parts[source->part].name;
    if (*part && model->scene->part_count > 1) panel_add(panel, "part", 0, "%.48s", part);
    for (size_t i = 0; i < mesh->field_count && i < COUNT_OF(source->fields.values); i++) {
        const Field *field = &mesh->fields[i];
        if (field->min == 0 && field->max == 0) continue; // LAS has many that most files leave unused
        double value = source->fields.values[i];
        if (isnan(value) && mesh->kind == PRIMITIVE_TRIANGLES) continue;
        const char *meaning = strcasestr(field->name, "classification") ? ramp_class_name(value) : NULL;
        panel_add(panel, field->name, 0, "%.*g%s%s",
                  field->type == SCALAR_FLOAT32 || mesh->kind != PRIMITIVE_POINTS ? 7 : 15, value,
                  meaning ? " " : "", meaning ? meaning : "");
    }
}

static void add_measurement(const Ruler *ruler, const char *unit, Panel *panel) {
    Measurement m = ruler_measure(ruler);
    Pixel colour = pixel_from_colour(ruler_colour);
    panel_add(panel, "distance", colour, "%s", length_text(m.distance, unit).text);
    const char *const names[3] = {"  x", "  y", "  z"};
    for (int axis = 0; axis < 3; axis++)
        panel_add(panel, names[axis], pixel_from_colour(axis_colours[axis]), "%s",
                  length_text(vec3_dot(m.difference, vec3_axis(axis, 1)), unit).text);
    panel_add(panel, "horizontal", colour, "%s", length_text(m.horizontal, unit).text);
    if (fabs(m.slope) < 89)
        panel_add(panel, "slope", colour, "%.2f°, %.2f%%", m.slope,
                  m.horizontal > 0 ? 100 * m.rise / m.horizontal : 0);
    else
        panel_add(panel, "slope", colour, "%.2f°", m.slope);
    if (ruler->line.count < 3) return;
    panel_add(panel, "angle", colour, "%.3f°", m.angle);
    panel_add(panel, "length", colour, "%s", length_text(m.length, unit).text);
    panel_add(panel, "perimeter", colour, "%s", length_text(m.perimeter, unit).text);
    if (m.crosses_itself) {
        panel_add(panel, "area", colour, "none: the line crosses itself");
        return;
    }
    panel_add(panel, "area", colour, "%s%s", length_text(m.area, unit).text, unit ? "²" : "");
    panel_add(panel, "plan area", colour, "%s%s", length_text(m.plan_area, unit).text, unit ? "²" : "");
}

void readings_of_marks(const Tools *tools, const Model *model, Panel *panel) {
    const Polyline *line = &tools->ruler.line;
    if (line->count == 0) return;
    if (tools->is_wall && line->count == 2)
        panel_add(panel, "wall", pixel_from_colour(ruler_colour), "%s",
                  length_text(vec3_distance(line->points[0], line->points[1]), model->scene->unit).text);
    else if (line->count > 1)
        add_measurement(&tools->ruler, model->scene->unit, panel);
    add_point(model, "point", line->points[line->count - 1], panel);
    if (tools->source.is_known) add_source(&tools->source, model, panel);
}

void readings_of_view(const ViewState *state, Panel *panel) {
    const FrameDef *frame = &state->request.frame;
    const Scene *scene = state->model->scene;
    Pixel colour = pixel_from_colour(section_colour);
    if (vec3_length(frame->section.normal) > 0 && frame->clipping.thickness > 0)
        panel_add(panel, "slab", colour, "%s", length_text(frame->clipping.thickness, scene->unit).text);
    Vec3 size = bounds_size(frame->clipping.box);
    if (clipping_has_box(&frame->clipping))
        panel_add(panel, "clip box", colour, "%.6g × %.6g × %.6g", size.x, size.y, size.z);
    for (size_t i = 0; i < frame->filters.count; i++)
        panel_add(panel, "filter", 0, "%.48s", value_format_filter(&frame->filters.filters[i]).text);
    const Settings *settings = &state->model->settings;
    if (*settings->warp) panel_add(panel, "warp", 0, "%.48s × %g", settings->warp, settings->warp_scale);
    const Comparison *comparison = &scene->comparison;
    if (comparison->count == 0) return;
    panel_add(panel, "mean, RMS", 0, "%.4g, %.4g", comparison->mean, comparison->rms);
    panel_add(panel, "5%, 50%, 95%", 0, "%.4g, %.4g, %.4g", comparison->p5, comparison->p50, comparison->p95);
}

static void append_rows(RequestFlags *text, const Panel *panel) {
    for (const PanelRow *row = panel->rows; row < panel->rows + panel->count; row++) {
        size_t used = strlen(text->text);
        snprintf(text->text + used, sizeof text->text - used, "%s%s\t%s", used ? "\n" : "",
                 row->name + strspn(row->name, " "), row->value);
    }
}

RequestFlags readings_to_text(const Tools *tools, const Model *model) {
    const Polyline *line = &tools->ruler.line;
    Panel points = {0}, rest = {0};
    for (int i = 0; i < line->count; i++) {
        char name[24];
        snprintf(name, sizeof name, "point %d", i + 1);
        add_point(model, name, line->points[i], &points);
    }
    if (line->count > 1) add_measurement(&tools->ruler, model->scene->unit, &rest);
    if (line->count == 1 && tools->source.is_known) add_source(&tools->source, model, &rest);
    RequestFlags text = {""};
    append_rows(&text, &points);
    append_rows(&text, &rest);
    return text;
}
