// A whole mesh is welded a chunk at a time. Its vertices are dealt into buckets by the hash of their
// position, so that equal ones meet in one bucket, whose table fits in a core's cache.
#include "geometry/welding/weld.h"

#include "base/pool_try.h"

// A bucket has a third of a chunk's room on average, and repeats take none, so it hardly ever fills.
enum { ROOM = 3 * CHUNK_MAX_PRIMITIVES, BUCKET_SIZE = ROOM / 3, VERTICES_PER_TASK = 1 << 16, AHEAD = 32 };

typedef struct {
    const Mesh *mesh;
    uint32_t *welded; // for each vertex, first its bucket and then the result
    uint32_t *sorted; // the vertices, bucket after bucket, each in rising order
    uint32_t *starts; // bucket i is [starts[i], starts[i + 1])
    size_t bucket_count;
    int capacity; // of a chunk, in triangles
    ScratchPool scratch;
} Welding;

static void choose_buckets(void *context, size_t begin, size_t end, int worker) {
    (void)worker;
    const Welding *w = context;
    for (size_t i = begin; i < end; i++) {
        Float4 position = weld_read_position(w->mesh->positions, i);
        Word row[4];
        memcpy(row, &position, sizeof row);
        w->welded[i] = (uint32_t)((position_hash(row) >> 32) * w->bucket_count >> 32);
    }
}

// Welds as many of the vertices as a chunk has room for. Moves the rest to the front, and returns how many.
static size_t weld_some(const Welding *w, uint32_t *vertices, size_t count, Scratch scratch) {
    MeshChunk chunk;
    chunk_init(&chunk, PRIMITIVE_TRIANGLES, &(ClusterLayout){.count = 4, .has_point_indices = true},
               w->capacity, &scratch);
    size_t left = 0;
    for (size_t i = 0; i < count; i++) {
        if (i + AHEAD < count) {
            __builtin_prefetch(w->mesh->positions + 3 * (size_t)vertices[i + AHEAD]);
            __builtin_prefetch(w->welded + vertices[i + AHEAD]);
        }
        uint32_t vertex = vertices[i];
        Float4 position = weld_read_position(w->mesh->positions, vertex);
        if (!float4_is_finite(position)) {
            w->welded[vertex] = WELD_NOT_FINITE;
            continue;
        }
        Word row[4];
        memcpy(row, &position, sizeof row);
        uint16_t site = chunk.vertex_count < 3 * w->capacity ? weld_vertex(&chunk, row, vertex)
                                                             : weld_find_site(&chunk, row);
        if (site == CHUNK_NONE)
            vertices[left++] = vertex;
        else
            w->welded[vertex] = chunk.point_indices[site];
    }
    return left;
}

static bool weld_bucket(void *context, size_t bucket, int worker, Error *error) {
    Welding *w = context;
    Scratch scratch;
    if (!scratch_pool_get(&w->scratch, worker, &scratch)) return error_out_of_memory(error);
    for (size_t left = w->starts[bucket + 1] - w->starts[bucket]; left > 0;)
        left = weld_some(w, w->sorted + w->starts[bucket], left, scratch);
    return true;
}

uint32_t *weld_positions(const Mesh *mesh, Pool *pool, const Progress *progress) {
    size_t count = mesh->vertex_count;
    Welding w = {.mesh = mesh,
                 .welded = memory_array(count, sizeof(uint32_t)),
                 .sorted = memory_array(count, sizeof(uint32_t)),
                 .bucket_count = count / BUCKET_SIZE + 1,
                 .capacity = count < ROOM ? (int)count / 3 + 1 : CHUNK_MAX_PRIMITIVES};
    w.starts = memory_zeroed(w.bucket_count + 2, sizeof *w.starts);
    bool ok = w.welded && w.sorted && w.starts &&
              scratch_pool_init(&w.scratch, pool_size(pool), chunk_scratch_bytes((size_t)w.capacity));
    if (ok) {
        pool_run_ranges(pool, count, VERTICES_PER_TASK, choose_buckets, &w);
        // A counting sort. Filling advances each bucket's start, kept one place up, to its end.
        for (size_t i = 0; i < count; i++) w.starts[w.welded[i] + 2]++;
        for (size_t i = 0; i < w.bucket_count; i++) w.starts[i + 2] += w.starts[i + 1];
        for (size_t i = 0; i < count; i++) w.sorted[w.starts[w.welded[i] + 1]++] = (uint32_t)i;
        Error error; // the caller can tell which it was
        ok = pool_try(pool, w.bucket_count, weld_bucket, &w, progress, &error);
    }
    scratch_pool_release(&w.scratch);
    free(w.sorted);
    free(w.starts);
    if (ok) return w.welded;
    free(w.welded);
    return NULL;
}
