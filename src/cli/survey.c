#include "cli/survey.h"

#include "base/file.h"
#include "base/output.h"
#include "cli/pattern.h"
#include "cli/usage.h"
#include "geometry/census.h"
#include "scene/splats.h"

#include <float.h>

enum { MEASURED_DIGITS = 11 }; // a tenth of a millimetre in a northing

static json_t *describe_comparison(const Comparison *c) {
    return json_pack("{sI sb sf sf sf sf sf sf sf sf}", "count", (json_int_t)c->count, "signed", c->is_signed,
                     "mean", c->mean, "rms", c->rms, "min", c->min, "max", c->max, "p5", c->p5, "p50", c->p50,
                     "p95", c->p95, "absolute_p95", c->absolute_p95);
}

// Fields of one name and domain in several meshes are one.
static json_t *list_fields(const Scene *scene) {
    json_t *list = json_array(), *seen[2] = {json_object(), json_object()};
    for (const Mesh *mesh = scene->meshes; mesh < scene->meshes + scene->mesh_count; mesh++) {
        for (size_t i = 0; i < mesh->field_count; i++) {
            const Field *field = &mesh->fields[i];
            if (json_object_get(seen[field->domain], field->name)) continue;
            json_object_set_new_nocheck(seen[field->domain], field->name, json_true());
            SceneColouring colouring = {.by_cells = field->domain == FIELD_ON_CELLS,
                                        .scale.component = FIELD_MAGNITUDE};
            memcpy(colouring.name, field->name, sizeof colouring.name);
            QuantityRange range = quantity_named(field->name) == QUANTITY_FIELD
                                      ? quantity_range(scene, &colouring)
                                      : (QuantityRange){.min = field->min, .max = field->max};
            json_array_append_new(list, json_pack("{so ss si so so}", "name", batch_json_text(field->name),
                                                  "on", colouring.by_cells ? "cells" : "points", "components",
                                                  (int)field->components, "min", batch_json_real(range.min),
                                                  "max", batch_json_real(range.max)));
        }
    }
    json_decref(seen[0]);
    json_decref(seen[1]);
    return list;
}

bool survey_add_info(json_t *info, const Scene *scene, Error *error) {
    Census census;
    if (!census_take(scene, &census, error)) return false;
    json_t *classes = json_object();
    for (int label = 0; label < CENSUS_CLASSES; label++) {
        char key[16];
        snprintf(key, sizeof key, "%d", label);
        if (census.classes[label])
            json_object_set_new(classes, key, json_integer((json_int_t)census.classes[label]));
    }
    json_int_t parts = 0;
    for (size_t i = 0; i < scene->part_count; i++) parts += !scene->parts[i].hidden;
    json_object_set_new(info, "parts", json_integer(parts));
    size_t cells = 0, splats = 0;
    for (const Instance *instance = scene->instances; instance < scene->instances + scene->instance_count;
         instance++) {
        const Mesh *mesh = &scene->meshes[instance->mesh];
        if (!scene_shows(scene, instance)) continue;
        cells += mesh->cell_count;
        splats += mesh->splats ? mesh->splats->levels[0].count : 0;
    }
    json_object_set_new(info, "splats", json_integer((json_int_t)splats));
    json_object_set_new(info, "up",
                        json_sprintf("%c%c", scene->up.x + scene->up.y + scene->up.z < 0 ? '-' : '+',
                                     "XYZ"[vec3_nearest_axis(scene->up)]));
    json_object_set_new(info, "cells", json_integer((json_int_t)cells));
    json_object_set_new(info, "fields", list_fields(scene));
    json_object_set_new(info, "classes", classes);
    json_object_set_new(info, "crs", *scene->map.crs ? batch_json_text(scene->map.crs) : json_null());
    json_object_set_new(info, "density", census.density > 0 ? batch_json_real(census.density) : json_null());
    if (scene->comparison.count)
        json_object_set_new(info, "distance", describe_comparison(&scene->comparison));
    return true;
}

static json_t *describe_vector(Vec3 v) { return json_pack("[fff]", v.x, v.y, v.z); }

static json_t *describe_measurement(const Ruler *ruler, const char *unit) {
    json_t *points = json_array();
    for (int i = 0; i < ruler->line.count; i++)
        json_array_append_new(points, describe_vector(ruler->line.points[i]));
    json_t *all = json_pack("{so ss?}", "points", points, "unit", unit);
    if (ruler->line.count < 2) return all;
    Measurement m = ruler_measure(ruler);
    json_object_update_new(all, json_pack("{so sf sf sf sf sf}", "difference", describe_vector(m.difference),
                                          "distance", m.distance, "horizontal", m.horizontal, "rise", m.rise,
                                          "slope", m.slope, "length", m.length));
    if (ruler->line.count > 2)
        json_object_update_new(all,
                               json_pack("{sf sf so so}", "angle", m.angle, "perimeter", m.perimeter, "area",
                                         batch_json_real(m.crosses_itself ? NAN : m.area), "plan_area",
                                         batch_json_real(m.crosses_itself ? NAN : m.plan_area)));
    return all;
}

bool survey_report(Batch *batch, const Scene *scene, const FrameRequest *request, Error *error) {
    if (usage_writes_to_stdout(batch->settings)) return true;
    if (scene->comparison.count &&
        !batch_print(batch, json_pack("{so}", "distance", describe_comparison(&scene->comparison)),
                     FLT_DIG + 1, error))
        return false;
    const Ruler *ruler = &request->figure.ruler;
    return ruler->line.count == 0 ||
           batch_print(batch, json_pack("{so}", "measure", describe_measurement(ruler, scene->unit)),
                       MEASURED_DIGITS, error);
}

// Six lines: the steps in x and y from one column to the next, those from one row to the next, and the
// centre of the top left pixel.
static bool write_world(FILE *file, const void *context) {
    const Vec3 *vectors = context;
    for (int i = 0; i < 3; i++) fprintf(file, "%.15g\n%.15g\n", vectors[i].x + 0.0, vectors[i].y + 0.0);
    return !ferror(file);
}

bool survey_write_world_file(Batch *batch, const Scene *scene, const FrameRequest *request, const char *path,
                             Error *error) {
    View view = view_create(&request->frame.camera, request->frame.look.projection, request->width,
                            request->height, bounds_empty());
    Vec3 sight = affine_column(&view.to_scene, 2);
    if (!batch->settings->given[OPTION_PIXEL_SIZE] || sight.z > 0 || hypot(sight.x, sight.y) > 1e-9 ||
        !file_is_regular(path))
        return true;
    double size = batch->settings->pixel_size;
    Vec3 vectors[3] = {vec3_scale(affine_column(&view.to_scene, 0), size),
                       vec3_scale(affine_column(&view.to_scene, 1), size),
                       view_unproject(&view, 0.5, 0.5, 0)};
    const double *per_degree = scene->map.per_degree;
    for (int i = 0; per_degree[0] != 0 && i < 3; i++)
        vectors[i] = (Vec3){vectors[i].x / per_degree[0], vectors[i].y / per_degree[1], 0};
    FileName world;
    size_t extension = strlen(path_extension(path));
    snprintf(world.text, sizeof world.text, "%.*s.pgw", (int)(strlen(path) - extension - (extension > 0)),
             path);
    return destinations_check(&batch->destinations, world.text, error) &&
           output_write(world.text, write_world, vectors, error);
}
