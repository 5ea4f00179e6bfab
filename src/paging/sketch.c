#include "paging/sketch.h"

#include "base/memory.h"
#include "base/stamp.h"
#include <stdlib.h>

// Preparing so many primitives takes about as long as SKETCH_DELAY.
enum { LARGE_SCENE = 1 << 21, SKETCHED_VERTICES = 1 << 18 };

static void add(SketchPoints *list, Vec3 point) {
    if (ARRAY_RESERVE(list->points, list->capacity, list->count + 1)) list->points[list->count++] = point;
}

void sketch_add_point(Sketch *sketch, Vec3 point) {
    if (vec3_is_finite(point)) add(&sketch->dots, point);
}

void sketch_add_box(Sketch *sketch, Bounds box, const Affine *transform) {
    if (!vec3_is_finite(bounds_size(box))) return;
    for (int corner = 0; corner < 8; corner++)
        for (int step = 1; step < 8; step *= 2) {
            if (corner & step) continue;
            add(&sketch->line_ends, affine_point(transform, bounds_corner(box, corner)));
            add(&sketch->line_ends, affine_point(transform, bounds_corner(box, corner | step)));
        }
}

void sketch_release(Sketch *sketch) {
    free(sketch->dots.points);
    free(sketch->line_ends.points);
    *sketch = (Sketch){0};
}

Scene *sketch_begin_scene(const Scene *model) {
    Scene *scene = scene_create();
    if (!scene) return NULL;
    scene->format = model->format;
    scene->unit = model->unit;
    scene->map = model->map;
    scene->look = model->look;
    scene->up = model->up;
    scene->camera = model->camera;
    return scene;
}

static bool add_mesh(Scene *scene, const SketchPoints *list, PrimitiveKind kind) {
    if (list->count < (size_t)kind) return true;
    Vec3 origin = list->points[0];
    Mesh mesh = {.kind = kind,
                 .vertex_count = list->count,
                 .primitive_count = list->count / kind,
                 .positions = memory_array(list->count, sizeof(float[3]))};
    if (!mesh.positions) return false;
    for (size_t i = 0; i < list->count; i++)
        vec3_to_floats(vec3_sub(list->points[i], origin), mesh.positions + 3 * i);
    Material material = material_default();
    Error ignored;
    return scene_add_model(scene, &mesh, &material, origin, NULL, &ignored);
}

void sketch_show(const Sketch *sketch, Scene *scene, const Onlooker *onlooker) {
    if (scene && add_mesh(scene, &sketch->dots, PRIMITIVE_POINTS) &&
        add_mesh(scene, &sketch->line_ends, PRIMITIVE_LINES) && scene->mesh_count > 0)
        onlooker->show(onlooker->context, scene);
    else
        scene_destroy(scene);
}

void sketch_large_scene(const Scene *scene, const Onlooker *onlooker) {
    uint64_t primitives = 0, vertices = 0;
    for (size_t i = 0; i < scene->mesh_count; i++) primitives += scene->meshes[i].primitive_count;
    if (primitives < LARGE_SCENE) return;
    for (size_t i = 0; i < scene->instance_count; i++)
        vertices += scene->meshes[scene->instances[i].mesh].vertex_count;
    Sketch sketch = {0};
    // The steps are uneven, or the rows of a regular mesh would show as stripes.
    size_t step = vertices / SKETCHED_VERTICES + 1, at = 0;
    for (const Instance *instance = scene->instances; instance < scene->instances + scene->instance_count;
         instance++) {
        const Mesh *mesh = &scene->meshes[instance->mesh];
        if (!scene_shows(scene, instance)) continue;
        for (; at < mesh->vertex_count; at += 1 + digest_add(0, &at, sizeof at) % (2 * step - 1))
            sketch_add_point(&sketch,
                             affine_point(&instance->transform, vec3_from_floats(mesh->positions + 3 * at)));
        at -= mesh->vertex_count;
    }
    sketch_show(&sketch, sketch_begin_scene(scene), onlooker);
    sketch_release(&sketch);
}
