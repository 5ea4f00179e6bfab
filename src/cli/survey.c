#include "cli/survey.h"

#include "base/file.h"
#include "base/output.h"
#include "cli/pattern.h"
#include "cli/usage.h"

#include <float.h>

enum { MEASURED_DIGITS = 11 }; // a tenth of a millimetre in a northing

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
                                         report_real(m.crosses_itself ? NAN : m.area), "plan_area",
                                         report_real(m.crosses_itself ? NAN : m.plan_area)));
    return all;
}

bool survey_report(Batch *batch, const Scene *scene, const FrameRequest *request, Error *error) {
    if (usage_writes_to_stdout(batch->settings)) return true;
    if (scene->comparison.count &&
        !batch_print(batch, json_pack("{so}", "distance", report_comparison(&scene->comparison)), FLT_DIG + 1,
                     error))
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
