// Brings together the corners that different patches have at one position, by sorting them into buckets.
#include "geometry/clusters/sets.h"
#include "geometry/clusters/surface.h"

enum { BUCKETS_PER_TASK = 1024, SMALL_STAR = 32 };

typedef struct {
    uint64_t position;
    StarCorner *corners;
    uint16_t corner_count;
    bool organic;
    uint32_t piece, joined_piece; // numbered through all the seams
} Entry;

typedef struct {
    Entry *entries;
    uint32_t *bucket_ends; // bucket i is [bucket_ends[i], bucket_ends[i + 1])
    size_t bucket_count;
    atomic_bool open, out_of_memory;
} Joining;

static size_t bucket_of(const Joining *joining, uint64_t position) {
    return (size_t)((position >> 32) * joining->bucket_count >> 32);
}

static void fill_buckets(Joining *joining, const Seam *seams, size_t count) {
    uint32_t *next = joining->bucket_ends + 1, first_piece = 0;
    for (size_t i = 0; i < count; i++)
        for (int j = 0; j < seams[i].site_count; j++)
            next[bucket_of(joining, seams[i].sites[j].position) + 1]++;
    for (size_t i = 0; i < joining->bucket_count; i++) next[i + 1] += next[i];
    for (const Seam *seam = seams; seam < seams + count; seam++) {
        for (const SeamSite *site = seam->sites; site < seam->sites + seam->site_count; site++)
            joining->entries[next[bucket_of(joining, site->position)]++] =
                (Entry){.position = site->position,
                        .corners = seam->corners + site->first_corner,
                        .corner_count = site->corner_count,
                        .organic = seam->organic,
                        .piece = first_piece + site->piece};
        first_piece += (uint32_t)seam->piece_count;
    }
}

static size_t bytes_to_solve(size_t corners) {
    return corners * sizeof(StarCorner) + star_scratch_bytes(corners);
}

// Solves the star of the entries in [first, end) that share the first's position, and marks them as done.
static void join_site(Joining *joining, Entry *first, const Entry *end, Scratch scratch) {
    uint32_t count = 0;
    bool organic = false;
    for (const Entry *entry = first; entry < end; entry++) {
        if (entry->position != first->position) continue;
        count += entry->corner_count;
        organic |= entry->organic;
    }
    char *large = count > SMALL_STAR ? memory_aligned(bytes_to_solve(count), 1) : NULL;
    if (large) {
        scratch = (Scratch){large, large + bytes_to_solve(count)};
    } else if (count > SMALL_STAR) {
        joining->out_of_memory = true;
        return;
    }
    StarCorner *star = scratch_take(&scratch, count, sizeof *star), *at = star;
    for (const Entry *entry = first; entry < end; entry++)
        for (uint32_t i = 0; entry->position == first->position && i < entry->corner_count; i++)
            *at++ = entry->corners[i];
    if (!star_solve(star, count, organic, scratch) && !joining->open) joining->open = true;
    at = star;
    for (Entry *entry = first; entry < end; entry++) {
        if (entry->position != first->position) continue;
        for (uint32_t i = 0; i < entry->corner_count; i++) entry->corners[i].normal = at++->normal;
        entry->joined_piece = first->piece;
        entry->corner_count = 0;
    }
    free(large);
}

static void join_buckets(void *context, size_t begin, size_t end, int worker) {
    (void)worker;
    enum { PREFETCH_DISTANCE = 8 };
    Joining *joining = context;
    _Alignas(CACHE_LINE) char memory[8192];
    assert(sizeof memory >= bytes_to_solve(SMALL_STAR));
    const Entry *last = joining->entries + joining->bucket_ends[end];
    for (size_t bucket = begin; bucket < end; bucket++) {
        Entry *stop = joining->entries + joining->bucket_ends[bucket + 1];
        for (Entry *entry = joining->entries + joining->bucket_ends[bucket]; entry < stop; entry++) {
            if (last - entry > PREFETCH_DISTANCE) {
                const Entry *soon = entry + PREFETCH_DISTANCE;
                for (uint32_t i = 0; i < soon->corner_count; i++) __builtin_prefetch(soon->corners + i);
            }
            if (entry->corner_count)
                join_site(joining, entry, stop, (Scratch){memory, memory + sizeof memory});
        }
    }
}

// Pieces that meet on a seam belong to one shell, and a closed shell's volume tells which way it faces.
static bool find_winding(const Joining *joining, const Seam *seams, size_t count, int *winding) {
    size_t piece_count = 0, outward = 0, inward = 0, shells = 0;
    for (size_t i = 0; i < count; i++) piece_count += (size_t)seams[i].piece_count;
    uint32_t *sets = memory_array(piece_count, sizeof *sets), piece = 0;
    double *volumes = memory_zeroed(piece_count, sizeof *volumes);
    bool ok = sets && volumes;
    if (ok) {
        sets_init(sets, piece_count);
        for (size_t i = 0; i < joining->bucket_ends[joining->bucket_count]; i++)
            sets_join(sets, joining->entries[i].piece, joining->entries[i].joined_piece);
        for (size_t i = 0; i < count; i++)
            for (int j = 0; j < seams[i].piece_count; j++)
                volumes[sets_find(sets, piece++)] += seams[i].volumes[j];
        for (size_t i = 0; i < piece_count; i++) {
            shells += sets[i] == i;
            outward += volumes[i] > 0;
            inward += volumes[i] < 0;
        }
        *winding = (outward == shells) - (inward == shells);
    }
    free(sets);
    free(volumes);
    return ok;
}

bool surface_join_seams(Seam *seams, size_t count, Pool *pool, int *closed_winding) {
    size_t entry_count = 0;
    bool tangled = false;
    for (size_t i = 0; i < count; i++) {
        entry_count += (size_t)seams[i].site_count;
        tangled |= seams[i].tangled;
    }
    Joining joining = {.bucket_count = entry_count / 4 + 1};
    joining.entries = memory_array(entry_count, sizeof(Entry));
    joining.bucket_ends = memory_zeroed(joining.bucket_count + 2, sizeof(uint32_t));
    bool ok = joining.entries && joining.bucket_ends;
    *closed_winding = 0;
    if (ok) {
        fill_buckets(&joining, seams, count);
        pool_run_ranges(pool, joining.bucket_count, BUCKETS_PER_TASK, join_buckets, &joining);
        ok = !joining.out_of_memory;
    }
    if (ok && !joining.open && !tangled) ok = find_winding(&joining, seams, count, closed_winding);
    free(joining.entries);
    free(joining.bucket_ends);
    return ok;
}
