#include "cli/info.h"

#include "cli/survey.h"
#include "geometry/measure.h"
#include "viewport/parts.h"

#include <float.h>
#include <inttypes.h>
#include <stdlib.h>

static json_t *bounds_array(Bounds b) {
    if (!vec3_is_finite(b.min) || !vec3_is_finite(b.max)) return json_null();
    return json_pack("[ffffff]", b.min.x, b.min.y, b.min.z, b.max.x, b.max.y, b.max.z);
}

static json_t *warning_array(const Scene *scene) {
    json_t *array = json_array();
    for (size_t i = 0; i < scene->warning_count; i++)
        json_array_append_new(array, batch_json_text(scene->warnings[i]));
    return array;
}

bool info_print(Batch *batch, Scene *scene, const char *name, Error *error) {
    progress_begin(&batch->meter.progress, "measuring", 0);
    Measures measures = measure_scene(scene, batch->pool);
    EdgeReport edges;
    if (!measure_add_pages(scene, &measures, NULL, error) ||
        !measure_edges(scene, 0, batch->pool, NULL, &edges, error))
        return error_prefix(error, "%s", name);
    free(edges.edges);
    if (edges.flipped_count > 0) {
        measures.volume = edges.mended_volume;
        scene_warn(scene,
                   "triangles wound against their neighbours: %" PRIu64
                   "; the volume is that of the mended winding",
                   edges.flipped_count);
        batch_warn_of_scene(batch, name, scene);
    }

    // clang-format off
    json_t *info = json_pack("{so ss* sI sI sI so so so sb sI sI sI sI sI ss? so}",
        "file", batch_json_text(name),
        "format", scene->format,
        "triangles", (json_int_t)measures.triangles,
        "lines", (json_int_t)measures.lines,
        "points", (json_int_t)measures.points,
        "bounds", bounds_array(measures.bounds),
        "area", batch_json_real(measures.area),
        "volume", batch_json_real(measures.volume),
        "watertight", edges.watertight,
        "boundary_edges", (json_int_t)edges.boundary_count,
        "non_manifold_edges", (json_int_t)edges.non_manifold_count,
        "flipped_triangles", (json_int_t)edges.flipped_count,
        "textures", (json_int_t)scene->images_decoded,
        "animations", (json_int_t)scene_clip_count(scene),
        "unit", scene->unit,
        "warnings", warning_array(scene));
    // clang-format on
    if (info && !survey_add_info(info, scene, error)) {
        json_decref(info);
        return false;
    }
    return batch_print(batch, info, DBL_DECIMAL_DIG, error);
}

bool info_list_parts(Batch *batch, Scene *scene, Error *error) {
    const Settings *settings = batch->settings, plain = settings_default();
    scene_pose(scene, (size_t)settings->animation_index, settings->animation_time, batch->pool);
    parts_choose(scene, settings);
    PartFigures *figures = parts_measure(scene);
    bool ok = figures || error_out_of_memory(error);
    for (size_t i = 0; figures && ok && i < scene->part_count; i++) {
        const Part *part = &scene->parts[i];
        ok = part->hidden ||
             batch_print(batch,
                         json_pack("{sI so so sI so}", "id", (json_int_t)i + 1, "name",
                                   batch_json_text(part->name), "path", batch_json_text(part_path(part).text),
                                   "triangles", (json_int_t)figures[i].triangles, "bounds",
                                   bounds_array(figures[i].bounds)),
                         DBL_DECIMAL_DIG, error);
    }
    free(figures);
    parts_choose(scene, &plain);
    scene_pose(scene, 0, 0, batch->pool);
    return ok;
}
