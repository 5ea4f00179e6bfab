#include "geometry/prepared/shared.h"

// Work within a mesh is shared out in batches of thousands of primitives, so a smaller mesh than this would
// leave most workers idle.
enum { LARGE_MESH = 1 << 15 };

static bool is_large(const MeshJob *job, size_t index) {
    return job->size(job->context, index) >= LARGE_MESH;
}

static bool work_if_small(void *context, size_t index, int worker, Error *error) {
    (void)worker;
    const MeshJob *job = context;
    return is_large(job, index) || job->work(job->context, index, NULL, error);
}

bool mesh_job_run(MeshJob job, Pool *pool, const Progress *progress, Error *error) {
    for (size_t i = 0; i < job.count; i++)
        if (is_large(&job, i) && !job.work(job.context, i, pool, error)) return false;
    return pool_try(pool, job.count, work_if_small, &job, progress, error);
}
