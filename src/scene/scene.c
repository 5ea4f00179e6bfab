#include "scene/scene.h"

#include "base/memory.h"
#include "scene/mesh_bounds.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

Scene *scene_create(void) {
    Scene *scene = malloc(sizeof *scene);
    if (scene) *scene = (Scene){.look = look_default(), .up = {0, 1, 0}};
    return scene;
}

static void animator_release(Animator *animator) {
    if (animator->destroy) animator->destroy(animator->state);
    for (size_t i = 0; animator->clips && i < animator->clip_count; i++) free(animator->clips[i].name);
    free(animator->clips);
}

void scene_destroy(Scene *scene) {
    if (!scene) return;
    for (size_t i = 0; i < scene->mesh_count; i++) mesh_release(&scene->meshes[i]);
    for (size_t i = 0; i < scene->texture_count; i++) texture_release(&scene->textures[i]);
    for (size_t i = 0; i < scene->part_count; i++) free(scene->parts[i].name);
    for (size_t i = 0; i < scene->animator_count; i++) animator_release(&scene->animators[i]);
    for (size_t i = 0; i < scene->warning_count; i++) free(scene->warnings[i]);
    free(scene->meshes);
    free(scene->materials);
    free(scene->textures);
    free(scene->instances);
    free(scene->parts);
    free(scene->animators);
    free(scene->warnings);
    free(scene);
}

bool scene_add_mesh(Scene *scene, Mesh *mesh, Pool *pool, Error *error) {
    if (mesh->vertex_count > MESH_MAX_VERTICES || mesh->primitive_count > MESH_MAX_PRIMITIVES) {
        mesh_release(mesh);
        return error_set(error, "a mesh has more than %zu vertices or %zu primitives", MESH_MAX_VERTICES,
                         MESH_MAX_PRIMITIVES);
    }
    if (!ARRAY_RESERVE(scene->meshes, scene->mesh_capacity, scene->mesh_count + 1)) {
        mesh_release(mesh);
        return error_out_of_memory(error);
    }
    bool bounds_unset = vec3_length(mesh->bounds.min) == 0 && vec3_length(mesh->bounds.max) == 0;
    if (bounds_unset) mesh->bounds = mesh_measure_bounds(mesh, NULL, pool);
    scene->meshes[scene->mesh_count++] = *mesh;
    *mesh = (Mesh){0};
    return true;
}

bool scene_add_material(Scene *scene, const Material *material, Error *error) {
    if (!ARRAY_RESERVE(scene->materials, scene->material_capacity, scene->material_count + 1))
        return error_out_of_memory(error);
    scene->materials[scene->material_count++] = *material;
    return true;
}

bool scene_add_texture(Scene *scene, Texture *texture, Error *error) {
    if (!ARRAY_RESERVE(scene->textures, scene->texture_capacity, scene->texture_count + 1)) {
        texture_release(texture);
        return error_out_of_memory(error);
    }
    scene->textures[scene->texture_count++] = *texture;
    *texture = (Texture){0};
    return true;
}

bool scene_add_part(Scene *scene, const char *name, Error *error) {
    if (!ARRAY_RESERVE(scene->parts, scene->part_capacity, scene->part_count + 1))
        return error_out_of_memory(error);
    char *copy = strdup(name ? name : "");
    if (!copy) return error_out_of_memory(error);
    scene->parts[scene->part_count++] = (Part){.name = copy};
    return true;
}

static bool reserve_instances(Scene *scene, size_t count, Error *error) {
    if (count > SCENE_MAX_INSTANCES)
        return error_set(error, "more than %d placed meshes", SCENE_MAX_INSTANCES);
    return ARRAY_RESERVE(scene->instances, scene->instance_capacity, count) || error_out_of_memory(error);
}

bool scene_add_instance(Scene *scene, const Instance *instance, Error *error) {
    if (!reserve_instances(scene, scene->instance_count + 1, error)) return false;
    scene->instances[scene->instance_count++] = *instance;
    return true;
}

bool scene_add_animator(Scene *scene, Animator *animator, Error *error) {
    if (!ARRAY_RESERVE(scene->animators, scene->animator_capacity, scene->animator_count + 1)) {
        animator_release(animator);
        return error_out_of_memory(error);
    }
    scene->animators[scene->animator_count++] = *animator;
    scene->posed = false;
    *animator = (Animator){0};
    return true;
}

bool scene_add_motion(Scene *scene, Animator *animator, const char *name, double seconds, Error *error) {
    animator->clips = malloc(sizeof *animator->clips);
    animator->clip_count = 1;
    if (animator->clips) *animator->clips = (Clip){.name = strdup(name), .seconds = seconds};
    if (animator->clips && animator->clips->name) return scene_add_animator(scene, animator, error);
    animator_release(animator);
    return error_out_of_memory(error);
}

bool scene_add_model(Scene *scene, Mesh *mesh, const Material *material, Vec3 origin, Pool *pool,
                     Error *error) {
    Instance instance = {.transform = affine_translation(origin),
                         .mesh = (uint32_t)scene->mesh_count,
                         .part = (uint32_t)scene->part_count};
    mesh->material = (uint32_t)scene->material_count;
    return scene_add_mesh(scene, mesh, pool, error) && scene_add_material(scene, material, error) &&
           scene_add_part(scene, NULL, error) && scene_add_instance(scene, &instance, error);
}

void scene_warn(Scene *scene, const char *format, ...) {
    if (scene->warning_count >= SCENE_MAX_WARNINGS) return;
    Error warning;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(warning.message, sizeof warning.message, format, arguments);
    va_end(arguments);
    for (size_t i = 0; i < scene->warning_count; i++)
        if (strcmp(scene->warnings[i], warning.message) == 0) return;
    if (!ARRAY_RESERVE(scene->warnings, scene->warning_capacity, scene->warning_count + 1)) return;
    bool is_last = scene->warning_count + 1 == SCENE_MAX_WARNINGS;
    char *copy = strdup(is_last ? "further warnings are left out" : warning.message);
    if (copy) scene->warnings[scene->warning_count++] = copy;
}

static bool reserve_for_merge(Scene *scene, const Scene *other, Error *error) {
    if (!reserve_instances(scene, scene->instance_count + other->instance_count, error)) return false;
    bool reserved =
        ARRAY_RESERVE(scene->meshes, scene->mesh_capacity, scene->mesh_count + other->mesh_count) &&
        ARRAY_RESERVE(scene->materials, scene->material_capacity,
                      scene->material_count + other->material_count) &&
        ARRAY_RESERVE(scene->textures, scene->texture_capacity,
                      scene->texture_count + other->texture_count) &&
        ARRAY_RESERVE(scene->parts, scene->part_capacity, scene->part_count + other->part_count) &&
        ARRAY_RESERVE(scene->animators, scene->animator_capacity,
                      scene->animator_count + other->animator_count);
    return reserved || error_out_of_memory(error);
}

// Each array moves before those that it points into, while their counts are still the offsets to add.
static void move_contents(Scene *scene, Scene *other) {
    for (size_t i = 0; i < other->animator_count; i++) {
        other->animators[i].first_instance += scene->instance_count;
        other->animators[i].first_mesh += scene->mesh_count;
        scene->animators[scene->animator_count++] = other->animators[i];
    }
    for (size_t i = 0; i < other->instance_count; i++) {
        other->instances[i].mesh += (uint32_t)scene->mesh_count;
        other->instances[i].part += (uint32_t)scene->part_count;
        scene->instances[scene->instance_count++] = other->instances[i];
    }
    for (size_t i = 0; i < other->mesh_count; i++) {
        other->meshes[i].material += (uint32_t)scene->material_count;
        scene->meshes[scene->mesh_count++] = other->meshes[i];
    }
    for (size_t i = 0; i < other->material_count; i++) {
        for (MaterialMap *map = other->materials[i].maps; map < other->materials[i].maps + MAP_COUNT; map++)
            if (map->texture != NO_TEXTURE) map->texture += (int32_t)scene->texture_count;
        scene->materials[scene->material_count++] = other->materials[i];
    }
    for (size_t i = 0; i < other->texture_count; i++)
        scene->textures[scene->texture_count++] = other->textures[i];
    for (size_t i = 0; i < other->part_count; i++) scene->parts[scene->part_count++] = other->parts[i];
    other->animator_count = other->mesh_count = other->texture_count = other->part_count = 0;
}

bool scene_merge(Scene *scene, Scene *other, Error *error) {
    bool fits = reserve_for_merge(scene, other, error);
    if (fits) {
        if (scene->instance_count == 0) {
            scene->format = other->format;
            scene->unit = other->unit;
            scene->look = other->look;
            scene->up = other->up;
            scene->camera = other->camera;
            scene->fly_speed = other->fly_speed;
        }
        move_contents(scene, other);
        for (size_t i = 0; i < other->warning_count; i++) scene_warn(scene, "%s", other->warnings[i]);
        scene->images_decoded += other->images_decoded;
        scene->posed = false;
    }
    scene_destroy(other);
    return fits;
}

size_t scene_clip_count(const Scene *scene) {
    size_t count = 0;
    for (size_t i = 0; i < scene->animator_count; i++)
        if (scene->animators[i].clip_count > count) count = scene->animators[i].clip_count;
    return count;
}

double scene_clip_seconds(const Scene *scene, size_t clip) {
    double seconds = 0;
    for (size_t i = 0; i < scene->animator_count; i++) {
        const Animator *animator = &scene->animators[i];
        seconds = fmax(
            seconds, animator->clips[clip < animator->clip_count ? clip : animator->clip_count - 1].seconds);
    }
    return seconds;
}

void scene_pose(Scene *scene, size_t clip, double seconds, Pool *pool) {
    if (scene->animator_count == 0) return;
    if (scene->posed && clip == scene->posed_clip && seconds == scene->posed_seconds) return;
    for (size_t i = 0; i < scene->animator_count; i++) {
        const Animator *animator = &scene->animators[i];
        PoseTarget target = {scene->instances + animator->first_instance,
                             scene->meshes + animator->first_mesh, pool};
        animator->pose(animator->state, target, clip < animator->clip_count ? clip : animator->clip_count - 1,
                       seconds);
    }
    scene->posed = true;
    scene->posed_clip = clip;
    scene->posed_seconds = seconds;
    scene->revision++;
}

bool scene_steer(Scene *scene, Steering steering) {
    bool driven = false;
    for (size_t i = 0; i < scene->animator_count; i++) {
        const Animator *animator = &scene->animators[i];
        if (!animator->steer) continue;
        animator->steer(animator->state, steering);
        driven = true;
    }
    if (driven) scene->posed = false;
    return driven;
}

Bounds scene_bounds(const Scene *scene) {
    Bounds bounds = bounds_empty();
    for (size_t i = 0; i < scene->instance_count; i++) {
        const Instance *instance = &scene->instances[i];
        if (scene_shows(scene, instance))
            bounds = bounds_union(
                bounds, bounds_transform(scene->meshes[instance->mesh].bounds, &instance->transform));
    }
    return bounds;
}
