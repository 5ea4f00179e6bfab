// The slow preparations: detail levels, mended windings and trees for rays. A snapshot keeps their meshes
// alive and still.
#include "geometry/prepared/shared.h"

#include "base/memory.h"
#include "base/thread.h"
#include "geometry/clusters/detail.h"
#include "geometry/topology/mend.h"

// The holder may be at work for a minute, so a waiter must keep looking at its own progress.
static bool take_lock(atomic_bool *lock, const Progress *progress, Error *error) {
    while (atomic_exchange(lock, true)) {
        if (progress_cancelled(progress)) return error_set(error, "cancelled");
        thread_sleep(0.001);
    }
    return true;
}

typedef struct {
    const Catalogue *catalogue;
    Progress *progress;
} DetailJob;

static bool lacks_detail(const PreparedMesh *mesh) { return !mesh->deforms && !mesh->has_detail; }

static size_t detail_size(const void *context, size_t index) {
    return ((const DetailJob *)context)->catalogue->meshes[index]->primitive_count;
}

static bool build_detail(void *context, size_t index, Pool *pool, Error *error) {
    const DetailJob *job = context;
    PreparedMesh *mesh = job->catalogue->meshes[index];
    if (!lacks_detail(mesh)) return true;
    bool built = cluster_detail_build(&mesh->first.clusters, pool, job->progress, error);
    // It can be cancelled just after it has set the levels.
    bool gained = mesh->first.clusters.detail != NULL;
    if (gained) job->catalogue->builder->detail_revision++;
    mesh->has_detail = built || gained;
    return built;
}

bool snapshot_build_detail(const Snapshot *snapshot, Pool *pool, Progress *progress, Error *error) {
    const Catalogue *catalogue = snapshot->catalogue;
    uint64_t clusters = 0;
    for (size_t i = 0; i < catalogue->mesh_count; i++)
        if (lacks_detail(catalogue->meshes[i])) clusters += snapshot->meshes[i].clusters->full.cluster_count;
    if (clusters == 0) return true;
    if (!take_lock(&catalogue->builder->building_detail, progress, error)) return false;
    progress_begin(progress, "simplifying", clusters);
    MeshJob job = {catalogue->mesh_count, detail_size, build_detail, &(DetailJob){catalogue, progress}};
    bool built = mesh_job_run(job, pool, progress, error);
    catalogue->builder->building_detail = false;
    memory_trim();
    return built;
}

static bool lacks_mending(const PreparedMesh *mesh) {
    const ClusterMesh *clusters = &mesh->first.clusters;
    return !mesh->deforms && clusters->kind == PRIMITIVE_TRIANGLES && clusters->closed_winding == 0 &&
           !mesh->is_mended;
}

static bool mend(void *context, size_t index, Pool *pool, Error *error) {
    const DetailJob *job = context;
    PreparedMesh *mesh = job->catalogue->meshes[index];
    if (!lacks_mending(mesh)) return true;
    mesh->is_mended = cluster_mesh_mend_winding(&mesh->first.clusters, pool, job->progress, error);
    return mesh->is_mended;
}

bool snapshot_mend_winding(const Snapshot *snapshot, Pool *pool, Progress *progress, Error *error) {
    const Catalogue *catalogue = snapshot->catalogue;
    size_t first = 0;
    while (first < catalogue->mesh_count && !lacks_mending(catalogue->meshes[first])) first++;
    if (first == catalogue->mesh_count) return true;
    if (!take_lock(&catalogue->builder->mending, progress, error)) return false;
    bool ok =
        mesh_job_run((MeshJob){catalogue->mesh_count, detail_size, mend, &(DetailJob){catalogue, progress}},
                     pool, progress, error);
    catalogue->builder->mending = false;
    return ok;
}

static bool lacks_rays(const SnapshotMesh *mesh) {
    return mesh->clusters->kind == PRIMITIVE_TRIANGLES && !mesh->buffer->rays.ready;
}

bool snapshot_has_rays(const Snapshot *snapshot) {
    for (size_t i = 0; i < snapshot->mesh_count; i++)
        if (lacks_rays(&snapshot->meshes[i])) return false;
    return true;
}

typedef struct {
    Embree *embree;
    Progress *progress;
    RayChunk **chunks; // that are not current
    size_t count, capacity;
    uint64_t new_triangles; // in those that have no tree yet
} RayJob;

static bool list_chunks(RayJob *job, const Snapshot *snapshot) {
    for (size_t i = 0; i < snapshot->mesh_count; i++) {
        const SnapshotMesh *mesh = &snapshot->meshes[i];
        RayMesh *rays = &mesh->buffer->rays;
        if (!lacks_rays(mesh)) continue;
        if (!ray_mesh_cut(rays, mesh->clusters, &snapshot->catalogue->meshes[i]->ray_def) ||
            !memory_reserve(&job->chunks, &job->capacity, job->count + rays->count + 1, sizeof(RayChunk *)))
            return false;
        for (size_t c = 0; c < rays->count; c++) {
            RayChunk *chunk = &rays->chunks[c];
            if (!ray_chunk_is_current(chunk)) job->chunks[job->count++] = chunk;
            if (!chunk->scene) job->new_triangles += ray_chunk_triangle_count(chunk);
        }
    }
    return true;
}

static bool update_chunk(void *context, size_t index, int worker, Error *error) {
    (void)worker;
    const RayJob *job = context;
    RayChunk *chunk = job->chunks[index];
    bool is_new = !chunk->scene;
    if (!ray_chunk_update(chunk, job->embree, job->progress, error)) return false;
    if (is_new) progress_advance(job->progress, ray_chunk_triangle_count(chunk));
    return true;
}

static bool build_rays(RayJob *job, const Snapshot *snapshot, Pool *pool, Error *error) {
    if (!embree_start(job->embree, error)) return false;
    if (!list_chunks(job, snapshot)) return error_out_of_memory(error);
    // A refit is part of a frame, and no step of its own.
    if (job->new_triangles > 0) progress_begin(job->progress, "preparing rays", job->new_triangles);
    if (!pool_try(pool, job->count, update_chunk, job, job->progress, error)) return false;
    for (size_t i = 0; i < snapshot->mesh_count; i++) snapshot->meshes[i].buffer->rays.ready = true;
    return true;
}

bool snapshot_build_rays(const Snapshot *snapshot, Pool *pool, Progress *progress, Error *error) {
    if (snapshot_has_rays(snapshot)) return true;
    Builder *builder = snapshot->catalogue->builder;
    if (!take_lock(&builder->building_rays, progress, error)) return false;
    RayJob job = {.embree = &builder->embree, .progress = progress};
    bool built = build_rays(&job, snapshot, pool, error);
    builder->building_rays = false;
    free(job.chunks);
    return built;
}
