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

void animator_release(Animator *animator) {
    if (animator->destroy) animator->destroy(animator->state);
    for (size_t i = 0; animator->clips && i < animator->clip_count; i++) free(animator->clips[i].name);
    free(animator->clips);
}

void scene_destroy(Scene *scene) {
    if (!scene) return;
    for (size_t i = 0; i < scene->mesh_count; i++) mesh_release(&scene->meshes[i]);
    for (size_t i = 0; i < scene->texture_count; i++) texture_release(&scene->textures[i]);
    for (size_t i = 0; i < scene->part_count; i++) free(scene->parts[i].name), free(scene->parts[i].folder);
    for (size_t i = 0; i < scene->animator_count; i++) animator_release(&scene->animators[i]);
    for (size_t i = 0; i < scene->warning_count; i++) free(scene->warnings[i]);
    free(scene->meshes);
    free(scene->materials);
    free(scene->textures);
    free(scene->instances);
    free(scene->parts);
    free(scene->animators);
    free(scene->cameras);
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

bool part_enclose(Part *part, const char *assembly, Error *error) {
    char folder[PART_MAX_FOLDER];
    if (!*assembly || snprintf(folder, sizeof folder, "%s/%s", assembly, part->folder ? part->folder : "") >=
                          PART_MAX_FOLDER)
        return true;
    for (size_t i = 0; assembly[i]; i++) folder[i] = (char)(folder[i] == '/' ? '|' : folder[i]);
    char *copy = strdup(folder);
    if (!copy) return error_out_of_memory(error);
    free(part->folder);
    part->folder = copy;
    return true;
}

bool scene_add_instance(Scene *scene, const Instance *instance, Error *error) {
    if (!scene_reserve(scene, (SceneCounts){.instances = 1}, error)) return false;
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

const Clip *scene_series(const Scene *scene) {
    for (size_t i = 0; i < scene->animator_count; i++)
        if (scene->animators[i].clips->steps) return scene->animators[i].clips;
    return NULL;
}

// A time that was typed with a few digits still finds its step.
size_t clip_step_at(const Clip *series, double time) {
    double period = series->seconds - series->steps[0], slack = 1e-4 * period / (double)series->step_count;
    if (period > 0 && time + slack >= series->seconds)
        time = series->steps[0] + fmod(time + slack - series->steps[0], period);
    size_t step = 0;
    while (step + 1 < series->step_count && series->steps[step + 1] <= time + slack) step++;
    return step;
}

void scene_pose(Scene *scene, size_t clip, double seconds, Pool *pool) {
    if (scene->animator_count == 0) return;
    if (scene->posed && clip == scene->posed_clip && seconds == scene->posed_seconds) return;
    for (size_t i = 0; i < scene->animator_count; i++) {
        const Animator *animator = &scene->animators[i];
        PoseTarget target = {scene->instances + animator->first_instance,
                             scene->meshes + animator->first_mesh, pool,
                             scene->cameras ? scene->cameras + animator->first_camera : NULL};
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

static Bounds find_bounds(const Scene *scene, bool at_true_heights) {
    Bounds bounds = bounds_empty();
    for (const Instance *instance = scene->instances; instance < scene->instances + scene->instance_count;
         instance++) {
        const Mesh *mesh = &scene->meshes[instance->mesh];
        Affine transform =
            at_true_heights ? mesh_true_transform(mesh, &instance->transform) : instance->transform;
        if (scene_shows(scene, instance))
            bounds = bounds_union(bounds, bounds_transform(mesh->bounds, &transform));
    }
    return bounds;
}

Bounds scene_bounds(const Scene *scene) { return find_bounds(scene, false); }
Bounds scene_true_bounds(const Scene *scene) { return find_bounds(scene, true); }
