#include "render/ray/ray_world.h"

#include "base/memory.h"

#include <assert.h>
#include <string.h>

// The world's origin moves in steps of this many units, so that most moves of the camera change no instance.
// A unit is about the focal distance, so floats still resolve 64 / 2^23 of it: a small fraction of a pixel.
static const double origin_step = 64;

void ray_world_release(RayWorld *rays) {
    for (size_t i = 0; i < rays->placement_count; i++)
        rays->embree->rtcReleaseGeometry(rays->placements[i].geometry);
    if (rays->scene) rays->embree->rtcReleaseScene(rays->scene);
    free(rays->placements);
    catalogue_release(rays->catalogue);
    *rays = (RayWorld){0};
}

static const RayMesh *rays_of(const Snapshot *snapshot, size_t instance) {
    return &snapshot->meshes[snapshot->instances[instance].mesh].buffer->rays;
}

// Every placement starts hidden.
static bool create_world(RayWorld *rays, const Snapshot *snapshot) {
    const Embree *embree = rays->embree = &snapshot->catalogue->builder->embree;
    rays->catalogue = catalogue_retain(snapshot->catalogue);
    size_t count = 0;
    for (size_t i = 0; i < snapshot->instance_count; i++) count += rays_of(snapshot, i)->count;
    rays->placements = memory_array(count, sizeof *rays->placements);
    rays->scene = embree->rtcNewScene(embree->device);
    if (!rays->placements || !rays->scene) return false;
    embree->rtcSetSceneFlags(rays->scene, RTC_SCENE_FLAG_ROBUST | EMBREE_SCENE_FILTERS);

    for (uint32_t i = 0; i < snapshot->instance_count; i++)
        for (size_t chunk = 0; chunk < rays_of(snapshot, i)->count; chunk++) {
            RTCGeometry geometry = embree->rtcNewGeometry(embree->device, RTC_GEOMETRY_TYPE_INSTANCE);
            if (!geometry) return false;
            embree->rtcDisableGeometry(geometry);
            embree->rtcAttachGeometryByID(rays->scene, geometry, (unsigned)rays->placement_count);
            rays->placements[rays->placement_count++] =
                (RayPlacement){.material = snapshot->meshes[snapshot->instances[i].mesh].material,
                               .instance = i,
                               .geometry = geometry};
        }
    return true;
}

static double largest_entry(const Affine *a) {
    double largest = 0;
    for (int i = 0; i < 9; i++) largest = fmax(largest, fabs(a->m[i / 3][i % 3]));
    return largest;
}

// Rays are taken into the mesh's coordinates, so an instance that is pressed flat needs a little thickness.
// Its transform for normals takes just the direction that was lost to the one that is missing.
static Affine thickened(Affine a) {
    if (affine_determinant(&a) != 0) return a;
    Affine across = affine_for_normals(&a);
    double share = 1e-4 * largest_entry(&a) / largest_entry(&across);
    for (int i = 0; i < 9; i++) a.m[i / 3][i % 3] += share * across.m[i / 3][i % 3];
    return a;
}

// What fails this is far smaller than a pixel, or too large for floats to resolve near the eye.
static bool suits_embree(const Affine *a) {
    Affine inverse;
    return affine_invert(a, &inverse) && largest_entry(a) < RAY_SCALE_LIMIT &&
           largest_entry(&inverse) < RAY_SCALE_LIMIT && vec3_length(affine_column(a, 3)) < RAY_WORLD_REACH;
}

// Returns whether anything has changed.
static bool place(const RayWorld *rays, RayPlacement *placement, const Instance *instance, Vec3 origin) {
    const Embree *embree = rays->embree;
    const RayChunk *chunk = placement->chunk;
    Affine a = thickened(instance->transform);
    const double start[3] = {origin.x, origin.y, origin.z};
    float transform[3][4];
    // A mesh that deforms has a tree in each of its buffers, and each is refitted in its turn.
    bool moved = placement->placed != chunk->scene || placement->revision != chunk->revision;
    if (placement->placed != chunk->scene)
        embree->rtcSetGeometryInstancedScene(placement->geometry, chunk->scene);
    placement->placed = chunk->scene;
    placement->revision = chunk->revision;
    for (int row = 0; row < 3; row++)
        for (int column = 0; column < 4; column++) {
            double value = column < 3 ? a.m[row][column] * chunk->def->unit : a.m[row][3] - start[row];
            a.m[row][column] = value / rays->unit;
            transform[row][column] = (float)a.m[row][column];
            moved |= transform[row][column] != placement->transform[row][column];
        }
    bool shown = !instance->suspended && suits_embree(&a);
    if (shown == placement->shown && !(shown && moved)) return false;

    placement->shown = shown;
    if (shown) {
        memcpy(placement->transform, transform, sizeof transform);
        embree->rtcSetGeometryTransform(placement->geometry, 0, RTC_FORMAT_FLOAT3X4_ROW_MAJOR, transform);
        embree->rtcEnableGeometry(placement->geometry);
        embree->rtcCommitGeometry(placement->geometry);
    } else {
        embree->rtcDisableGeometry(placement->geometry);
    }
    return true;
}

// Returns the world's origin in the scene.
static Vec3 aim(RayWorld *rays, const View *view) {
    rays->unit = unit_near(view->focal_distance);
    double step = origin_step * rays->unit;
    Vec3 focus = affine_point(&view->to_scene, (Vec3){0, 0, view->focal_distance});
    Vec3 origin =
        vec3_scale((Vec3){round(focus.x / step), round(focus.y / step), round(focus.z / step)}, step);
    vec3_to_floats(vec3_scale(vec3_sub(affine_column(&view->to_scene, 3), origin), 1 / rays->unit),
                   rays->eye);
    for (int row = 0; row < 3; row++) vec3_to_floats(affine_row(&view->to_scene, row), rays->turn[row]);
    return origin;
}

static bool place_all(RayWorld *rays, const Snapshot *snapshot, Vec3 origin) {
    bool changed = false;
    size_t next = 0;
    for (size_t i = 0; i < snapshot->instance_count; i++) {
        const RayMesh *mesh = rays_of(snapshot, i);
        for (size_t chunk = 0; chunk < mesh->count; chunk++) {
            RayPlacement *placement = &rays->placements[next++];
            placement->chunk = &mesh->chunks[chunk];
            changed |= place(rays, placement, &snapshot->instances[i], origin);
        }
    }
    assert(next == rays->placement_count);
    return changed;
}

bool ray_world_update(RayWorld *rays, const Snapshot *snapshot, const View *view, Error *error) {
    if (!snapshot_has_rays(snapshot)) return error_set(error, "the snapshot has not been prepared for rays");
    bool is_new = rays->catalogue != snapshot->catalogue;
    if (is_new) ray_world_release(rays);
    bool complete = !is_new || create_world(rays, snapshot);
    if (complete && (place_all(rays, snapshot, aim(rays, view)) || is_new))
        rays->embree->rtcJoinCommitScene(rays->scene);
    if (embree_check(rays->embree, error) && (complete || error_out_of_memory(error))) return true;
    ray_world_release(rays);
    return false;
}
