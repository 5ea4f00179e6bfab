// Joining scenes into one, and taking one out again. Elements refer to each other by index, so both renumber.
#include "scene/scene.h"

#include "base/memory.h"

#include <assert.h>
#include <string.h>

SceneCounts scene_counts(const Scene *scene) {
    return (SceneCounts){scene->mesh_count,     scene->material_count, scene->texture_count,
                         scene->instance_count, scene->part_count,     scene->animator_count,
                         scene->camera_count};
}

void scene_warn_of_system(Scene *scene, const char *earlier) {
    if (*earlier && *scene->map.crs && strcmp(earlier, scene->map.crs) != 0)
        scene_warn(scene, "its coordinate system is %s and an earlier file's is %s; neither is converted",
                   scene->map.crs, earlier);
}

SceneCounts scene_counts_less(SceneCounts a, SceneCounts b) {
    return (SceneCounts){a.meshes - b.meshes,       a.materials - b.materials, a.textures - b.textures,
                         a.instances - b.instances, a.parts - b.parts,         a.animators - b.animators,
                         a.cameras - b.cameras};
}

bool scene_reserve(Scene *scene, SceneCounts more, Error *error) {
    if (scene->instance_count + more.instances > SCENE_MAX_INSTANCES)
        return error_set(error, "more than %d placed meshes", SCENE_MAX_INSTANCES);
    bool reserved =
        ARRAY_RESERVE(scene->meshes, scene->mesh_capacity, scene->mesh_count + more.meshes) &&
        ARRAY_RESERVE(scene->materials, scene->material_capacity, scene->material_count + more.materials) &&
        ARRAY_RESERVE(scene->textures, scene->texture_capacity, scene->texture_count + more.textures) &&
        ARRAY_RESERVE(scene->instances, scene->instance_capacity, scene->instance_count + more.instances) &&
        ARRAY_RESERVE(scene->parts, scene->part_capacity, scene->part_count + more.parts) &&
        ARRAY_RESERVE(scene->animators, scene->animator_capacity, scene->animator_count + more.animators) &&
        ARRAY_RESERVE(scene->cameras, scene->camera_capacity, scene->camera_count + more.cameras);
    return reserved || error_out_of_memory(error);
}

// Each array moves before those that it points into, while their counts are still the offsets to add.
static void move_contents(Scene *scene, Scene *other) {
    for (size_t i = 0; i < other->animator_count; i++) {
        other->animators[i].first_instance += scene->instance_count;
        other->animators[i].first_mesh += scene->mesh_count;
        other->animators[i].first_camera += scene->camera_count;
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
    for (size_t i = 0; i < other->camera_count; i++)
        scene->cameras[scene->camera_count++] = other->cameras[i];
    other->animator_count = other->mesh_count = other->texture_count = other->part_count = 0;
}

bool scene_merge(Scene *scene, Scene *other, Error *error) {
    bool fits = scene_reserve(scene, scene_counts(other), error);
    if (fits) {
        if (scene->instance_count == 0) {
            scene->format = other->format;
            scene->unit = other->unit;
            scene->map = other->map;
            scene->look = other->look;
            scene->up = other->up;
            scene->camera = other->camera;
            scene->fly_speed = other->fly_speed;
        }
        if (!*scene->map.crs) memcpy(scene->map.crs, other->map.crs, sizeof scene->map.crs);
        move_contents(scene, other);
        for (size_t i = 0; i < other->warning_count; i++) scene_warn(scene, "%s", other->warnings[i]);
        scene->images_decoded += other->images_decoded;
        scene->is_cad |= other->is_cad;
        scene->posed = false;
    }
    scene_destroy(other);
    return fits;
}

static void close_gap(void *array, size_t *length, size_t first, size_t count, size_t size) {
    assert(first + count <= *length);
    if (count == 0) return;
    *length -= count;
    memmove((char *)array + first * size, (char *)array + (first + count) * size, (*length - first) * size);
}

// What came after the run now starts at `first`, and refers only to what also came after it.
static void renumber(Scene *scene, SceneCounts first, SceneCounts gone) {
    for (size_t i = first.animators; i < scene->animator_count; i++) {
        scene->animators[i].first_instance -= gone.instances;
        scene->animators[i].first_mesh -= gone.meshes;
        scene->animators[i].first_camera -= gone.cameras;
    }
    for (size_t i = first.instances; i < scene->instance_count; i++) {
        scene->instances[i].mesh -= (uint32_t)gone.meshes;
        scene->instances[i].part -= (uint32_t)gone.parts;
    }
    for (size_t i = first.meshes; i < scene->mesh_count; i++)
        scene->meshes[i].material -= (uint32_t)gone.materials;
    for (size_t i = first.materials; i < scene->material_count; i++)
        for (MaterialMap *map = scene->materials[i].maps; map < scene->materials[i].maps + MAP_COUNT; map++)
            if (map->texture != NO_TEXTURE) map->texture -= (int32_t)gone.textures;
}

void scene_remove(Scene *scene, SceneCounts first, SceneCounts count) {
    for (size_t i = 0; i < count.meshes; i++) mesh_release(&scene->meshes[first.meshes + i]);
    for (size_t i = 0; i < count.textures; i++) texture_release(&scene->textures[first.textures + i]);
    for (size_t i = 0; i < count.parts; i++)
        free(scene->parts[first.parts + i].name), free(scene->parts[first.parts + i].folder);
    for (size_t i = 0; i < count.animators; i++) animator_release(&scene->animators[first.animators + i]);
    close_gap(scene->meshes, &scene->mesh_count, first.meshes, count.meshes, sizeof(Mesh));
    close_gap(scene->materials, &scene->material_count, first.materials, count.materials, sizeof(Material));
    close_gap(scene->textures, &scene->texture_count, first.textures, count.textures, sizeof(Texture));
    close_gap(scene->instances, &scene->instance_count, first.instances, count.instances, sizeof(Instance));
    close_gap(scene->parts, &scene->part_count, first.parts, count.parts, sizeof(Part));
    close_gap(scene->animators, &scene->animator_count, first.animators, count.animators, sizeof(Animator));
    close_gap(scene->cameras, &scene->camera_count, first.cameras, count.cameras, sizeof(SceneCamera));
    renumber(scene, first, count);
    scene->revision++;
}
