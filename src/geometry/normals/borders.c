// Finishes the normals on the chunks' borders, where no chunk has all the triangles around a position. A hash
// join brings each position's corners together, and their ring is then solved like any other.
#include "base/pool_try.h"
#include "geometry/common/union_find.h"
#include "geometry/normals/vertex_normals.h"
#include "geometry/topology/shells.h"

enum { BUCKETS_PER_TASK = 1024 };
// A ring of up to this many corners is solved on the stack. Six is usual.
enum { SMALL_RING = 32 };

// One chunk's part of the ring around one position.
typedef struct {
    uint64_t position;
    RingCorner *corners;
    uint16_t corner_count;
    bool organic;
    uint32_t component,
        joined_component; // its own, and that of the ring's first part; numbered through all chunks
} Entry;

typedef struct {
    Entry *entries;
    uint32_t *bucket_ends; // bucket i is [bucket_ends[i], bucket_ends[i + 1])
    size_t bucket_count;
    atomic_bool open; // some ring is not closed
} Joining;

static size_t bucket_of(const Joining *joining, uint64_t position) {
    return (size_t)((position >> 32) * joining->bucket_count >> 32);
}

static void fill_buckets(Joining *joining, const ChunkBorder *borders, size_t count) {
    uint32_t *next = joining->bucket_ends + 1, first_component = 0;
    for (size_t i = 0; i < count; i++)
        for (int j = 0; j < borders[i].site_count; j++)
            next[bucket_of(joining, borders[i].sites[j].position) + 1]++;
    for (size_t i = 0; i < joining->bucket_count; i++) next[i + 1] += next[i];
    for (const ChunkBorder *border = borders; border < borders + count; border++) {
        for (const BorderSite *site = border->sites; site < border->sites + border->site_count; site++)
            joining->entries[next[bucket_of(joining, site->position)]++] =
                (Entry){.position = site->position,
                        .corners = border->corners + site->first_corner,
                        .corner_count = site->corner_count,
                        .organic = border->organic,
                        .component = first_component + site->component};
        first_component += (uint32_t)border->component_count;
    }
}

static size_t bytes_to_solve(size_t corners) {
    return corners * sizeof(RingCorner) + creases_scratch_bytes(corners);
}

// Solves the ring of the entries in [first, end) that share the first's position, and marks them as done.
static bool join_site(Joining *joining, Entry *first, const Entry *end, Scratch scratch) {
    uint32_t count = 0;
    bool organic = false;
    for (const Entry *entry = first; entry < end; entry++) {
        if (entry->position != first->position) continue;
        count += entry->corner_count;
        organic |= entry->organic;
    }
    char *large = count > SMALL_RING ? memory_aligned(bytes_to_solve(count), 1) : NULL;
    if (large) {
        scratch = (Scratch){large, large + bytes_to_solve(count)};
    } else if (count > SMALL_RING) {
        return false;
    }
    RingCorner *ring = scratch_take(&scratch, count, sizeof *ring), *at = ring;
    for (const Entry *entry = first; entry < end; entry++)
        for (uint32_t i = 0; entry->position == first->position && i < entry->corner_count; i++)
            *at++ = entry->corners[i];
    if (!creases_smooth_ring(ring, count, organic, scratch) && !joining->open) joining->open = true;
    at = ring;
    for (Entry *entry = first; entry < end; entry++) {
        if (entry->position != first->position) continue;
        for (uint32_t i = 0; i < entry->corner_count; i++) entry->corners[i].normal = at++->normal;
        entry->joined_component = first->component;
        entry->corner_count = 0;
    }
    free(large);
    return true;
}

static bool join_buckets(void *context, size_t task, int worker, Error *error) {
    (void)worker;
    enum { PREFETCH_DISTANCE = 8 };
    Joining *joining = context;
    size_t begin = task * BUCKETS_PER_TASK;
    size_t end =
        joining->bucket_count - begin < BUCKETS_PER_TASK ? joining->bucket_count : begin + BUCKETS_PER_TASK;
    _Alignas(CACHE_LINE) char memory[8192];
    assert(sizeof memory >= bytes_to_solve(SMALL_RING));
    const Entry *last = joining->entries + joining->bucket_ends[end];
    for (size_t bucket = begin; bucket < end; bucket++) {
        Entry *stop = joining->entries + joining->bucket_ends[bucket + 1];
        for (Entry *entry = joining->entries + joining->bucket_ends[bucket]; entry < stop; entry++) {
            if (last - entry > PREFETCH_DISTANCE) {
                const Entry *soon = entry + PREFETCH_DISTANCE;
                for (uint32_t i = 0; i < soon->corner_count; i++) __builtin_prefetch(soon->corners + i);
            }
            if (entry->corner_count &&
                !join_site(joining, entry, stop, (Scratch){memory, memory + sizeof memory}))
                return error_out_of_memory(error);
        }
    }
    return true;
}

// Components that meet on a border belong to one shell.
static bool find_winding(const Joining *joining, const ChunkBorder *borders, size_t count, int *winding) {
    size_t component_count = 0;
    for (size_t i = 0; i < count; i++) component_count += (size_t)borders[i].component_count;
    uint32_t *sets = memory_array(component_count, sizeof *sets), component = 0;
    double *volumes = memory_array(component_count, sizeof *volumes);
    bool ok = sets && volumes;
    if (ok) {
        union_find_init(sets, component_count);
        for (size_t i = 0; i < joining->bucket_ends[joining->bucket_count]; i++)
            union_find_join(sets, joining->entries[i].component, joining->entries[i].joined_component);
        for (size_t i = 0; i < count; i++)
            for (int j = 0; j < borders[i].component_count; j++) volumes[component++] = borders[i].volumes[j];
        *winding = shells_find_winding(sets, volumes, component_count);
    }
    free(sets);
    free(volumes);
    return ok;
}

bool vertex_normals_join_borders(ChunkBorder *borders, size_t count, Pool *pool, int *closed_winding) {
    size_t entry_count = 0;
    bool non_manifold = false;
    for (size_t i = 0; i < count; i++) {
        entry_count += (size_t)borders[i].site_count;
        non_manifold |= borders[i].non_manifold;
    }
    Joining joining = {.bucket_count = entry_count / 4 + 1};
    joining.entries = memory_array(entry_count, sizeof(Entry));
    joining.bucket_ends = memory_zeroed(joining.bucket_count + 2, sizeof(uint32_t));
    bool ok = joining.entries && joining.bucket_ends;
    *closed_winding = 0;
    if (ok) {
        fill_buckets(&joining, borders, count);
        Error error; // can only be a lack of memory
        size_t tasks = (joining.bucket_count + BUCKETS_PER_TASK - 1) / BUCKETS_PER_TASK;
        ok = pool_try(pool, tasks, join_buckets, &joining, NULL, &error);
    }
    if (ok && !joining.open && !non_manifold) ok = find_winding(&joining, borders, count, closed_winding);
    free(joining.entries);
    free(joining.bucket_ends);
    return ok;
}
