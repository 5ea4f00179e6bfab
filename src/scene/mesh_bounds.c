#include "scene/mesh_bounds.h"

#include "base/memory.h"

#include <stdatomic.h>
#include <string.h>

enum { MAX_RUNS = 256, SMALLEST_RUN = 1 << 16 };

typedef struct {
    const Mesh *mesh;
    const Affine *transform;
    size_t grain;
    Bounds of_run[MAX_RUNS];
} BoundsJob;

// Four vertices fill three vectors, so the compiler can vectorize this. Returns how many it has measured.
static size_t measure_by_fours(const float *positions, size_t count, float low[3], float high[3],
                               float *total) {
    enum { FLOATS = 12 };
    float lows[FLOATS], highs[FLOATS], totals[FLOATS] = {0};
    for (int i = 0; i < FLOATS; i++) lows[i] = INFINITY, highs[i] = -INFINITY;
    for (const float *p = positions; p < positions + count / 4 * FLOATS; p += FLOATS)
#pragma GCC unroll 1
        for (int i = 0; i < FLOATS; i++) {
            lows[i] = lows[i] < p[i] ? lows[i] : p[i];
            highs[i] = highs[i] > p[i] ? highs[i] : p[i];
            totals[i] += p[i];
        }
    for (int i = 0; i < FLOATS; i++) {
        low[i % 3] = fminf(low[i % 3], lows[i]);
        high[i % 3] = fmaxf(high[i % 3], highs[i]);
        *total += totals[i];
    }
    return count / 4 * 4;
}

// The usual case, in floats and without a branch. Returns false if it meets a vertex that is not finite.
static bool measure_quickly(const Mesh *mesh, size_t begin, size_t end, Bounds *bounds) {
    float low[3] = {INFINITY, INFINITY, INFINITY}, high[3] = {-INFINITY, -INFINITY, -INFINITY}, total = 0;
    if (!mesh->indices)
        begin += measure_by_fours(mesh->positions + 3 * begin, end - begin, low, high, &total);
    for (size_t corner = begin; corner < end; corner++) {
        const float *p = mesh->positions + 3 * (mesh->indices ? mesh->indices[corner] : corner);
        for (int axis = 0; axis < 3; axis++) {
            low[axis] = low[axis] < p[axis] ? low[axis] : p[axis];
            high[axis] = high[axis] > p[axis] ? high[axis] : p[axis];
        }
        total += p[0] + p[1] + p[2];
    }
    *bounds = (Bounds){vec3_from_floats(low), vec3_from_floats(high)};
    return isfinite(total);
}

static void measure_run(void *context, size_t begin, size_t end, int worker) {
    (void)worker;
    BoundsJob *job = context;
    const Mesh *mesh = job->mesh;
    if (!job->transform && measure_quickly(mesh, begin, end, &job->of_run[begin / job->grain])) return;
    Bounds bounds = bounds_empty();
    for (size_t corner = begin; corner < end; corner++) {
        Vec3 p = vec3_from_floats(mesh->positions + 3 * (mesh->indices ? mesh->indices[corner] : corner));
        if (!isfinite(p.x + p.y + p.z)) continue;
        bounds = bounds_include(bounds, job->transform ? affine_point(job->transform, p) : p);
    }
    job->of_run[begin / job->grain] = bounds;
}

typedef struct {
    const uint32_t *indices;
    _Atomic uint8_t *used;
} MarkJob;

static void mark_run(void *context, size_t begin, size_t end, int worker) {
    (void)worker;
    MarkJob job = *(const MarkJob *)context;
    for (size_t corner = begin; corner < end; corner++) {
        _Atomic uint8_t *mark = &job.used[job.indices[corner]];
        atomic_store_explicit(mark, 1, memory_order_relaxed);
    }
}

// Marking a byte for each corner is several times quicker than fetching its vertex.
static bool uses_every_vertex(const Mesh *mesh, Pool *pool) {
    MarkJob job = {mesh->indices, memory_zeroed(mesh->vertex_count, sizeof *job.used)};
    if (job.used)
        pool_run_ranges(pool, mesh->primitive_count * mesh->kind, 16 * SMALLEST_RUN, mark_run, &job);
    bool all = job.used && !memchr((const void *)job.used, 0, mesh->vertex_count);
    free(job.used);
    return all;
}

Bounds mesh_measure_bounds(const Mesh *mesh, const Affine *transform, Pool *pool) {
    Mesh vertices = {
        .kind = PRIMITIVE_POINTS, .primitive_count = mesh->vertex_count, .positions = mesh->positions};
    if (mesh->indices && mesh->primitive_count > SMALLEST_RUN && uses_every_vertex(mesh, pool))
        mesh = &vertices;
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
