// Sort-Tile-Recursive packing (Leutenegger, Lopez and Edgington, 1997) for scans and grids, whose triangles
// are all of about one size. A surface is cut into slabs one cluster wide, and each slab is filled with
// clusters from one end to the other.
//
// It is the vertices that are sorted, since there are half as many of them and they need no boxes. A triangle
// then goes with the earliest of its corners, which puts it on the low side of every cut that it straddles.
#include "geometry/clusters/split.h"

enum {
    KEY_MAX = INT16_MAX,
    MAX_LEVELS = 1024,  // of one counting sort: ten for each vertex across a full chunk
    SMALLEST_ISLAND = 8 // in vertices; fewer are not worth a cluster, however far off they lie
};

// A square of n vertices owns 2n triangles, which also use about 2 sqrt(n) + 1 vertices of its neighbours.
// That fills a cluster at n = 49, and ragged cuts cost the rest. This gave the fewest clusters on scans.
#define OWN_VERTICES 45.0F
// Surfaces curve and do not fill their boxes, so they are broader than these say. Fewer slabs make up for it.
#define SLAB_SHARE 0.85F
// Slabs of about two clusters would waste more in half-empty ones than their better shape gains.
#define FEWEST_IN_SLAB 2.2F

// A vertex's place on a grid over the chunk, and in the last lane its index.
typedef int16_t Item __attribute__((vector_size(8)));

typedef struct {
    Item *items[2];       // each sort moves a range from one array to the other
    uint16_t *ranks;      // for each vertex, its place in the finished order
    uint16_t *strip_ends; // in that order
    int strip_count;
    int longest_edge; // in the keys' unit
} Tiler;

static inline Item item_min(Item a, Item b) {
    for (int i = 0; i < 4; i++) a[i] = a[i] < b[i] ? a[i] : b[i];
    return a;
}

static inline Item item_max(Item a, Item b) {
    for (int i = 0; i < 4; i++) a[i] = a[i] > b[i] ? a[i] : b[i];
    return a;
}

static inline int item_key(const Item *item, int axis) {
    int16_t key;
    memcpy(&key, (const char *)item + axis * sizeof key, sizeof key);
    return key;
}

static void place_items(Tiler *t, const MeshChunk *chunk) {
    Box box = box_empty();
    for (int i = 0; i < chunk->vertex_count; i++) box = box_include(box, chunk_position(chunk, i));
    float scale = KEY_MAX / float4_largest(box_size(box));
    for (int i = 0; i < chunk->vertex_count; i++) {
        Float4 place = float4_max((chunk_position(chunk, i) - box.min) * scale, float4_all(0));
        Int4 keys = __builtin_convertvector(float4_min(place, float4_all(KEY_MAX)), Int4);
        t->items[0][i] = __builtin_convertvector(keys | (Int4){0, 0, 0, i}, Item);
    }
    t->longest_edge = (int)float_min(chunk->longest_edge * scale, KEY_MAX);
}

// A stable counting sort. The keys lie in [low, low + extent]. Returns whether it saw a gap that no triangle
// can span.
static bool sort_items(const Tiler *t, const Item *input, Item *output, int count, int axis, int low,
                       int extent) {
    int shift = 0;
    while (extent >> shift >= int_min(MAX_LEVELS, count)) shift++;
    int levels = (extent >> shift) + 1, empty = 0, most_empty = 0;
    uint16_t places[MAX_LEVELS];
    memset(places, 0, levels * sizeof *places);
#pragma GCC unroll 4
    for (int i = 0; i < count; i++) places[(item_key(input + i, axis) - low) >> shift]++;
    for (int level = 0, place = 0; level < levels; level++) {
        int size = places[level];
        places[level] = (uint16_t)place;
        place += size;
        empty = (empty + 1) & -(size == 0);
        most_empty = int_max(most_empty, empty);
    }
#pragma GCC unroll 4
    for (int i = 0; i < count; i++) output[places[(item_key(input + i, axis) - low) >> shift]++] = input[i];
    return most_empty << shift > t->longest_edge;
}

static void add_strip(Tiler *t, int side, int begin, int end) {
    for (int i = begin; i < end; i++) t->ranks[(uint16_t)t->items[side][i][3]] = (uint16_t)i;
    t->strip_ends[t->strip_count++] = (uint16_t)end;
}

static void tile(Tiler *t, int side, int begin, int end, int clusters);

static int clusters_for(int vertices) { return (int)ceilf((float)vertices / OWN_VERTICES); }

// Tiles the pieces between gaps apart, since a cluster across a gap would have a large box. Returns whether
// there were several.
static bool tile_islands(Tiler *t, int side, int begin, int end, int axis) {
    const Item *items = t->items[side];
    int first = begin;
    for (int i = begin + SMALLEST_ISLAND; i <= end - SMALLEST_ISLAND; i++) {
        if (i - first < SMALLEST_ISLAND ||
            item_key(items + i, axis) - item_key(items + i - 1, axis) <= t->longest_edge)
            continue;
        tile(t, side, first, i, clusters_for(i - first));
        first = i;
    }
    if (first > begin) tile(t, side, first, end, clusters_for(end - first));
    return first > begin;
}

// Orders the items [begin, end) of array `side`, which should fill about `clusters`.
static void tile(Tiler *t, int side, int begin, int end, int clusters) {
    int count = end - begin;
    assert(count > 0 && clusters > 0);
    const Item *items = t->items[side] + begin;
    Item low = items[0], high = low;
    for (int i = 1; i < count; i++) low = item_min(low, items[i]), high = item_max(high, items[i]);
    Float4 size = __builtin_convertvector(
        __builtin_convertvector(high, Int4) - __builtin_convertvector(low, Int4), Float4);
    int axis = float4_largest_axis(size);
    float length = size[axis];
    size[axis] = 0;
    side = !side;
    if (sort_items(t, items, t->items[side] + begin, count, axis, low[axis], (int)length) &&
        tile_islands(t, side, begin, end, axis))
        return;
    // A sheet of this length and breadth holds square clusters in k slabs if length / k = breadth / (clusters
    // / k).
    float slabs = SLAB_SHARE * sqrtf((float)clusters * length / float_max(float4_length(size), 1));
    if (clusters == 1 || length == 0 || slabs * FEWEST_IN_SLAB > (float)clusters) {
        add_strip(t, side, begin, end);
        return;
    }
    int slab_count = int_max(2, (int)(slabs + 0.5F));
    for (int slab = 0, before = 0; slab < slab_count; slab++) {
        int after = clusters * (slab + 1) / slab_count;
        tile(t, side, begin + count * before / clusters, begin + count * after / clusters, after - before);
        before = after;
    }
}

// A counting sort by the rank of their earliest corner. Returns where the triangles of each rank end.
static const uint16_t *sort_triangles(const MeshChunk *chunk, const uint16_t *ranks, uint16_t *order,
                                      Scratch *scratch) {
    int count = chunk->primitive_count;
    uint16_t *keys = scratch_take(scratch, (size_t)count, sizeof *keys);
    uint16_t *places = scratch_filled(scratch, (size_t)chunk->vertex_count, sizeof *places, 0);
    const ChunkPrimitive *triangles = chunk->primitives;
    for (int i = 0; i < count; i++) {
        const uint16_t *corners = triangles[i].corners;
        keys[i] = (uint16_t)int_min(int_min(ranks[corners[0]], ranks[corners[1]]), ranks[corners[2]]);
    }
#pragma GCC unroll 4
    for (int i = 0; i < count; i++) places[keys[i]]++;
    for (int rank = 0, place = 0; rank < chunk->vertex_count; rank++) {
        int size = places[rank];
        places[rank] = (uint16_t)place;
        place += size;
    }
#pragma GCC unroll 4
    for (int i = 0; i < count; i++) order[places[keys[i]]++] = (uint16_t)i;
    return places;
}

void split_into_slabs(const MeshChunk *chunk, Split *split, Scratch scratch) {
    size_t vertices = (size_t)chunk->vertex_count;
    assert(chunk->kind == PRIMITIVE_TRIANGLES && vertices <= INT16_MAX);
    Tiler t = {.ranks = scratch_take(&scratch, vertices, sizeof *t.ranks)};
    t.strip_ends = scratch_take(&scratch, vertices, sizeof *t.strip_ends);
    for (int side = 0; side < 2; side++) t.items[side] = scratch_take(&scratch, vertices, sizeof(Item));
    place_items(&t, chunk);
    tile(&t, 0, 0, chunk->vertex_count, clusters_for(chunk->vertex_count));
    const uint16_t *ends = sort_triangles(chunk, t.ranks, split->order, &scratch);
    for (int strip = 0, begin = 0; strip < t.strip_count; strip++) {
        int end = ends[t.strip_ends[strip] - 1];
        if (end > begin) split->run_ends[split->run_count++] = (uint16_t)end;
        begin = end;
    }
}
