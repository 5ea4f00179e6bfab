#include "scene/mesh_bounds.h"

#include <stddef.h>

enum { MAX_RUNS = 256, SMALLEST_RUN = 1 << 16 };

typedef struct {
    const Mesh *mesh;
    const Affine *transform;
    size_t grain;
    Bounds of_run[MAX_RUNS];
} BoundsJob;

static void measure_run(void *context, size_t begin, size_t end, int worker) {
    (void)worker;
    BoundsJob *job = context;
    const Mesh *mesh = job->mesh;
    Bounds bounds = bounds_empty();
    for (size_t corner = begin; corner < end; corner++) {
        Vec3 p = vec3_from_floats(mesh->positions + 3 * (mesh->indices ? mesh->indices[corner] : corner));
        if (!isfinite(p.x + p.y + p.z)) continue;
        bounds = bounds_include(bounds, job->transform ? affine_point(job->transform, p) : p);
    }
    job->of_run[begin / job->grain] = bounds;
}

Bounds mesh_measure_bounds(const Mesh *mesh, const Affine *transform, Pool *pool) {
    size_t corners = mesh->primitive_count * mesh->kind;
    BoundsJob job;
    job.mesh = mesh;
    job.transform = transform;
    job.grain = corners / MAX_RUNS + SMALLEST_RUN;
    pool_run_ranges(pool, corners, job.grain, measure_run, &job);
    Bounds bounds = bounds_empty();
    for (size_t run = 0; run * job.grain < corners; run++) bounds = bounds_union(bounds, job.of_run[run]);
    return bounds;
}
