// The slow preparations: detail levels and mended windings. A snapshot keeps their meshes
// alive and still.
#include "geometry/detail/merge_splats.h"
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
    if (mesh->splats) {
        mesh->has_detail = splats_merge_levels(mesh->splats, pool, job->progress, error);
        job->catalogue->builder->detail_revision++;
        return mesh->has_detail;
    }
    DetailBuildDef def = {
        .pool = pool, .progress = job->progress, .revision = &job->catalogue->builder->detail_revision};
    mesh->has_detail = cluster_detail_build(&mesh->first.clusters, &def, error);
    return mesh->has_detail;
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
