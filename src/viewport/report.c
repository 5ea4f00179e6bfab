#include "viewport/report.h"

#include "base/memory.h"
#include "base/printable.h"
#include "geometry/census.h"
#include "geometry/measure.h"
#include "scene/splats.h"
#include "viewport/parts.h"
#include "viewport/quantities.h"

#include <inttypes.h>
#include <string.h>

json_t *report_text(const char *text) {
    char *copy = memory_copy(text, strlen(text) + 1, 1);
    if (copy) printable_repair(copy);
    json_t *string = json_string(copy);
    free(copy);
    return string;
}

static json_t *bounds_array(Bounds b) {
    if (!vec3_is_finite(b.min) || !vec3_is_finite(b.max)) return json_null();
    return json_pack("[ffffff]", b.min.x, b.min.y, b.min.z, b.max.x, b.max.y, b.max.z);
}

static json_t *warning_array(const Scene *scene) {
    json_t *array = json_array();
    for (size_t i = 0; i < scene->warning_count; i++)
        json_array_append_new(array, report_text(scene->warnings[i]));
    return array;
}

static json_t *list_clips(const Scene *scene) {
    json_t *list = json_array();
    for (size_t clip = 0; clip < scene_clip_count(scene); clip++) {
        const Animator *animator = scene->animators;
        while (animator->clip_count <= clip) animator++;
        const char *name = animator->clips[clip].name;
        json_array_append_new(list, json_pack("{so so}", "name", report_text(name ? name : ""), "seconds",
                                              report_real(scene_clip_seconds(scene, clip))));
    }
    return list;
}

json_t *report_comparison(const Comparison *c) {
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
            json_array_append_new(list, json_pack("{so ss si so so}", "name", report_text(field->name), "on",
                                                  colouring.by_cells ? "cells" : "points", "components",
                                                  (int)field->components, "min", report_real(range.min),
                                                  "max", report_real(range.max)));
        }
    }
    json_decref(seen[0]);
    json_decref(seen[1]);
    return list;
}

static bool add_contents(json_t *info, const Scene *scene, Error *error) {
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
    json_object_set_new(info, "clips", list_clips(scene));
    json_object_set_new(info, "cameras", json_integer((json_int_t)scene->camera_count));
    json_object_set_new(info, "cells", json_integer((json_int_t)cells));
    json_object_set_new(info, "fields", list_fields(scene));
    json_object_set_new(info, "classes", classes);
    json_object_set_new(info, "crs", *scene->map.crs ? report_text(scene->map.crs) : json_null());
    json_object_set_new(info, "density", census.density > 0 ? report_real(census.density) : json_null());
    if (scene->comparison.count) json_object_set_new(info, "distance", report_comparison(&scene->comparison));
    return true;
}

json_t *report_info(Scene *scene, const char *name, Pool *pool, Error *error) {
    Measures measures = measure_scene(scene, pool);
    EdgeReport edges;
    if (!measure_add_pages(scene, &measures, NULL, error) ||
        !measure_edges(scene, 0, pool, NULL, &edges, error))
        return NULL;
    free(edges.edges);
    if (edges.flipped_count > 0) {
        measures.volume = edges.mended_volume;
        scene_warn(scene,
                   "triangles wound against their neighbours: %" PRIu64
                   "; the volume is that of the mended winding",
                   edges.flipped_count);
    }

    // clang-format off
    json_t *info = json_pack("{so ss* sI sI sI so so so sb sI sI sI sI sI ss? so}",
        "file", report_text(name),
        "format", scene->format,
        "triangles", (json_int_t)measures.triangles,
        "lines", (json_int_t)measures.lines,
        "points", (json_int_t)measures.points,
        "bounds", bounds_array(measures.bounds),
        "area", report_real(measures.area),
        "volume", report_real(measures.volume),
        "watertight", edges.watertight,
        "boundary_edges", (json_int_t)edges.boundary_count,
        "non_manifold_edges", (json_int_t)edges.non_manifold_count,
        "flipped_triangles", (json_int_t)edges.flipped_count,
        "textures", (json_int_t)scene->images_decoded,
        "animations", (json_int_t)scene_clip_count(scene),
        "unit", scene->unit,
        "warnings", warning_array(scene));
    // clang-format on
    if (info && !add_contents(info, scene, error)) {
        json_decref(info);
        return NULL;
    }
    if (!info) error_out_of_memory(error);
    return info;
}

json_t *report_parts(const Scene *scene) {
    PartFigures *figures = parts_measure(scene);
    json_t *list = figures ? json_array() : NULL;
    for (size_t i = 0; list && i < scene->part_count; i++) {
        const Part *part = &scene->parts[i];
        if (part->hidden) continue;
        json_array_append_new(
            list, json_pack("{sI so so sI so}", "id", (json_int_t)i + 1, "name", report_text(part->name),
                            "path", report_text(part_path(part).text), "triangles",
                            (json_int_t)figures[i].triangles, "bounds", bounds_array(figures[i].bounds)));
    }
    free(figures);
    return list;
}
