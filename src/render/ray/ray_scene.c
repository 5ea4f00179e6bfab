#include "render/ray/ray_scene.h"

#include "base/memory.h"

#include <string.h>

// The world's origin moves in steps of this many units, so that most moves of the camera change no instance.
static const double origin_step = 64;

typedef struct {
    RayScene *rays;
    Progress *progress;
    bool deforming; // which of the pieces to work on
    atomic_bool failed;
} PieceJob;

static bool is_due(const Piece *piece, bool deforming) {
    return piece->source->deforms == deforming && !piece_is_current(piece);
}

static void update_piece(void *context, size_t index, int worker) {
    (void)worker;
    PieceJob *job = context;
    Piece *piece = &job->rays->pieces.pieces[index];
    if (job->failed || !is_due(piece, job->deforming)) return;
    if (!piece_update(piece, job->rays->device, job->progress) ||
        !progress_advance(job->progress, job->deforming ? 0 : piece_triangle_count(piece)))
        job->failed = true;
}

static bool update_pieces(RayScene *rays, bool deforming, Pool *pool, Progress *progress, Error *error) {
    PieceJob job = {rays, progress, .deforming = deforming};
    pool_run(pool, rays->pieces.count, update_piece, &job);
    if (!job.failed) return true;
    return progress_cancelled(progress) ? error_set(error, "cancelled") : error_out_of_memory(error);
}

static bool cut_meshes(RayScene *rays, const Stage *stage) {
    const Scene *scene = stage->scene;
    rays->first_piece = memory_zeroed(scene->mesh_count + 1, sizeof *rays->first_piece);
    if (!rays->first_piece) return false;
    for (size_t i = 0; i < scene->mesh_count; i++) {
        const ClusterMesh *mesh = &stage->meshes[i];
        if (mesh->kind == PRIMITIVE_TRIANGLES && !pieces_cut(&rays->pieces, mesh, &scene->meshes[i]))
            return false;
        rays->first_piece[i + 1] = rays->pieces.count;
    }
    return true;
}

static bool build(RayScene *rays, const Stage *stage, Pool *pool, Progress *progress, Error *error) {
    // Embree starts no threads of its own, and works on whichever thread calls it.
    rays->device = rtcNewDevice("threads=1");
    if (!rays->device) return error_set(error, "Embree cannot start (error %d)", rtcGetDeviceError(NULL));
    rays->has_wide_packets = rtcGetDeviceProperty(rays->device, RTC_DEVICE_PROPERTY_NATIVE_RAY16_SUPPORTED);
    if (!cut_meshes(rays, stage)) return error_out_of_memory(error);
    uint64_t triangles = 0;
    for (size_t i = 0; i < rays->pieces.count; i++)
        if (is_due(&rays->pieces.pieces[i], false))
            triangles += piece_triangle_count(&rays->pieces.pieces[i]);
    progress_begin(progress, "preparing rays", triangles);
    return update_pieces(rays, false, pool, progress, error);
}

RayScene *ray_scene_create(const Stage *stage, Pool *pool, Progress *progress, Error *error) {
    RayScene *rays = memory_zeroed(1, sizeof *rays);
    if (rays ? build(rays, stage, pool, progress, error) : error_out_of_memory(error)) return rays;
    ray_scene_destroy(rays);
    return NULL;
}

static void release_world(RayScene *rays) {
    for (size_t i = 0; i < rays->placement_count; i++) rtcReleaseGeometry(rays->placements[i].geometry);
    if (rays->world) rtcReleaseScene(rays->world);
    free(rays->placements);
    rays->world = NULL;
    rays->placements = NULL;
    rays->placement_count = 0;
}

void ray_scene_destroy(RayScene *rays) {
    if (!rays) return;
    release_world(rays);
    pieces_release(&rays->pieces);
    if (rays->device) rtcReleaseDevice(rays->device);
    free(rays->first_piece);
    free(rays);
}

// Every placement starts hidden.
static bool create_world(RayScene *rays, const Scene *scene) {
    const size_t *first = rays->first_piece;
    size_t count = 0;
    for (size_t i = 0; i < scene->instance_count; i++)
        count += first[scene->instances[i].mesh + 1] - first[scene->instances[i].mesh];
    rays->placements = memory_array(count, sizeof *rays->placements);
    rays->world = rtcNewScene(rays->device);
    if (!rays->placements || !rays->world) return false;
    rtcSetSceneFlags(rays->world, RTC_SCENE_FLAG_ROBUST | EMBREE_SCENE_FILTERS);

    for (uint32_t i = 0; i < scene->instance_count; i++)
        for (size_t p = first[scene->instances[i].mesh]; p < first[scene->instances[i].mesh + 1]; p++) {
            RTCGeometry geometry = rtcNewGeometry(rays->device, RTC_GEOMETRY_TYPE_INSTANCE);
            if (!geometry) return false;
            rtcSetGeometryInstancedScene(geometry, rays->pieces.pieces[p].scene);
            rtcDisableGeometry(geometry);
            rtcAttachGeometryByID(rays->world, geometry, (unsigned)rays->placement_count);
            rays->placements[rays->placement_count++] =
                (RayPlacement){&rays->pieces.pieces[p], i, .geometry = geometry};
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
static bool place(RayPlacement *placement, const Scene *scene, Vec3 origin, double unit, bool refitted) {
    const Instance *instance = &scene->instances[placement->instance];
    Affine a = thickened(instance->transform);
    const double start[3] = {origin.x, origin.y, origin.z};
    float transform[3][4];
    bool moved = refitted && placement->piece->source->deforms;
    for (int row = 0; row < 3; row++)
        for (int column = 0; column < 4; column++) {
            double value = column < 3 ? a.m[row][column] * placement->piece->unit : a.m[row][3] - start[row];
            a.m[row][column] = value / unit;
            transform[row][column] = (float)a.m[row][column];
            moved |= transform[row][column] != placement->transform[row][column];
        }
    bool shown = scene_shows(scene, instance) && suits_embree(&a);
    if (shown == placement->shown && !(shown && moved)) return false;

    placement->shown = shown;
    if (shown) {
        memcpy(placement->transform, transform, sizeof transform);
        rtcSetGeometryTransform(placement->geometry, 0, RTC_FORMAT_FLOAT3X4_ROW_MAJOR, transform);
        rtcEnableGeometry(placement->geometry);
        rtcCommitGeometry(placement->geometry);
    } else {
        rtcDisableGeometry(placement->geometry);
    }
    return true;
}

// Returns the world's origin in the scene.
static Vec3 aim(RayScene *rays, const View *view) {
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

bool ray_scene_update(RayScene *rays, const Stage *stage, const View *view, Pool *pool, Progress *progress,
                      Error *error) {
    bool refits = false;
    for (size_t i = 0; i < rays->pieces.count && !refits; i++) refits = is_due(&rays->pieces.pieces[i], true);
    if (refits && !update_pieces(rays, true, pool, progress, error)) {
        release_world(rays);
        return false;
    }
    bool changed = !rays->world, complete = rays->world || create_world(rays, stage->scene);
    Vec3 origin = aim(rays, view);
    for (size_t i = 0; complete && i < rays->placement_count; i++)
        changed |= place(&rays->placements[i], stage->scene, origin, rays->unit, refits);
    if (complete && changed) rtcCommitScene(rays->world);
    if (rtcGetDeviceError(rays->device) == RTC_ERROR_NONE && complete) return true;
    release_world(rays);
    return error_out_of_memory(error);
}
