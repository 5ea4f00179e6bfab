// A k-d tree (Bentley, 1975) for any primitives: points, lines, and triangles of mixed sizes. Its cuts leave
// a whole number of clusters on each side. The primitives are sorted along each axis once, as in Wald and
// Havran (2006); a cut is then a place in one list, and a stable partition of the other two.
//
// What fills a cluster is mostly its vertices, and their number is known only once it is made. So each
// primitive has a *load*, an estimate of its share of a cluster. Cuts go by load until two clusters are left,
// and the last is found by counting. Before a range is halved, it is parted from outsize primitives and at
// wide gaps, since either would leave a box mostly empty.
//
// A primitive's key is the low corner of its box. All the triangles around a vertex on the low side of a cut
// then stay together, which makes for smooth borders and so for few shared vertices.
#include "geometry/clusters/split.h"

enum {
    KEY_LEVELS = 2048, // twenty for each vertex across a full chunk, and the counts still fit in 4 KiB
    FEWEST_KEYS = 24,  // across a range. With fewer, too many are equal to cut cleanly, and it gets new ones
    NO_AXIS = 3,
    SAMPLED_FACES = 48,   // if a tenth of the faces turn away, 99 samples of this size in 100 show it
    GROUP = 4,            // items loaded before any is stored; see chunk.h
    FULL_LOAD = 1 << 16,  // of one cluster
    SMALLEST_ISLAND = 16, // fewer primitives are not worth a cluster, however far off they lie
    OUTSIZE = 8,          // times the mean size: about the width of a cluster of mean primitives
};

// The mean cosine between a layer and its depth axis. On a steeper layer, clusters would come out stretched.
// It is just above 1 / sqrt(3), which a plane reaches when it leans equally to all three axes.
#define LEAST_FACING 0.6F

// A cluster of a regular mesh has half a vertex for each triangle, and this many more for its border.
// A square of 2n triangles has (sqrt(n) + 1)^2 vertices, which gives 0.16 for a full cluster; ragged cuts add
// the rest. So a triangle counts as 0.705 vertices, and 64 of those make 91 triangles.
#define BORDER_VERTICES_PER_TRIANGLE 0.205F

typedef struct {
    const MeshChunk *chunk;
    Split *result;
    int max_primitives;
    uint16_t *lists[4], *spare;                   // the last list is spare too
    uint16_t *keys[3], *ranks[3], *sizes, *loads; // for each primitive; sizes are in the keys' unit
    Float4 *corners;                              // spare
    uint32_t *seen, visit;                        // for each vertex, the latest visit that met it
} Splitter;

typedef struct {
    int begin, end; // in every list
    int load;
    int largest;    // no size is greater
    int depth_axis; // see find_depth_axis(). Its list is not kept
} Range;

// A list that is kept.
static int any_axis(const Range *range) { return range->depth_axis == 0; }

// If the triangles all face the same way along some axis, they form one layer, which the other two axes are
// enough to divide. That halves the work. Otherwise returns NO_AXIS.
static int find_depth_axis(const Splitter *s, const Range *range) {
    int count = range->end - range->begin;
    if (!s->chunk->faces || count < 8 * SAMPLED_FACES) return NO_AXIS;
    Float4 sum = {0};
    Int4 negatives = {0};
    for (int i = 0; i < SAMPLED_FACES; i++) {
        Float4 face = s->chunk->faces[s->lists[0][range->begin + i * count / SAMPLED_FACES]];
        sum += face;
        negatives -= face < 0;
    }
    int axis = float4_largest_axis(float4_max(sum, -sum));
    return negatives[axis] % SAMPLED_FACES == 0 && fabsf(sum[axis]) > LEAST_FACING * SAMPLED_FACES ? axis
                                                                                                   : NO_AXIS;
}

static inline Box primitive_box(const MeshChunk *chunk, int primitive) {
    const uint16_t *corners = chunk->primitives[primitive].corners;
    Float4 first = chunk_position(chunk, corners[0]);
    return box_include(box_include((Box){first, first}, chunk_position(chunk, corners[1])),
                       chunk_position(chunk, corners[2]));
}

// A stable counting sort of one list into that of `axis`: count the keys, turn the counts into places, give
// each primitive its place, and move it there. The place is also its rank, by which the other lists are cut.
static void sort_by_key(Splitter *s, int from_axis, int axis, int begin, int end, int levels) {
    const uint16_t *input = s->lists[from_axis], *key_of = s->keys[axis];
    uint16_t places[KEY_LEVELS + 1], *keys = s->spare, *output = s->lists[axis], *ranks = s->ranks[axis];
    memset(places, 0, (levels + 1) * sizeof *places);
#pragma GCC unroll 4
    for (int i = begin; i < end; i++) keys[i] = key_of[input[i]];
    int i = begin;
    for (; i + GROUP <= end; i += GROUP) {
        const size_t group[GROUP] = {keys[i], keys[i + 1], keys[i + 2], keys[i + 3]};
        for (int j = 0; j < GROUP; j++) places[group[j] + 1]++;
    }
    for (; i < end; i++) places[keys[i] + 1]++;
    for (int key = 0, place = begin; key < levels; key++) places[key] = (uint16_t)(place += places[key]);
    for (i = begin; i + GROUP <= end; i += GROUP) {
        const size_t group[GROUP] = {keys[i], keys[i + 1], keys[i + 2], keys[i + 3]};
        for (int j = 0; j < GROUP; j++) keys[i + j] = places[group[j]]++;
    }
    for (; i < end; i++) keys[i] = places[keys[i]]++;
    for (i = begin; i + GROUP <= end; i += GROUP) {
        const uint16_t primitives[GROUP] = {input[i], input[i + 1], input[i + 2], input[i + 3]};
        const uint16_t group[GROUP] = {keys[i], keys[i + 1], keys[i + 2], keys[i + 3]};
        for (int j = 0; j < GROUP; j++) output[ranks[primitives[j]] = group[j]] = primitives[j];
    }
    for (; i < end; i++) output[ranks[input[i]] = keys[i]] = input[i];
}

// Gives the primitives keys that span their own box, and sorts the lists.
static void sort_lists(Splitter *s, Range *range) {
    const MeshChunk chunk = *s->chunk;
    int begin = range->begin, end = range->end;
    uint16_t *list = s->lists[NO_AXIS];
    memcpy(list + begin, s->lists[any_axis(range)] + begin, (end - begin) * sizeof *list);
    Float4 *corners = s->corners;
    Box all = box_empty();
    for (int i = begin; i < end; i++) {
        Box box = primitive_box(&chunk, list[i]);
        Float4 corner = box.min;
        corner[3] = float4_largest(box_size(box));
        all = box_include(all, corners[i] = corner);
    }
    int levels = int_min(KEY_LEVELS, 4 * (end - begin)), largest = 0;
    float scale = (float)(levels - 1) / float4_largest(box_size(all));
    all.min[3] = 0;
    Float4 most = float4_all((float)(levels - 1));
    most[3] = UINT16_MAX;
    for (int i = begin; i < end; i++) {
        Int4 whole = __builtin_convertvector(
            float4_min(float4_max((corners[i] - all.min) * scale, float4_all(0)), most), Int4);
        size_t primitive = list[i];
        for (int axis = 0; axis < 3; axis++) s->keys[axis][primitive] = (uint16_t)whole[axis];
        s->sizes[primitive] = (uint16_t)whole[3];
        largest = int_max(largest, whole[3]);
    }
    // Each sort starts from the one before, so that a row of equal keys in a grid is in order too.
    for (int axis = 0, from = NO_AXIS; axis < 3; axis++) {
        if (axis == range->depth_axis) continue;
        sort_by_key(s, from, axis, begin, end, levels);
        from = axis;
    }
    range->largest = largest;
}

// Estimates how much of a cluster each primitive fills, from its shares of its vertices. Returns the sum.
static int find_loads(Splitter *s, Scratch scratch) {
    const MeshChunk *chunk = s->chunk;
    int kind = (int)chunk->kind, least = FULL_LOAD / s->max_primitives, total = 0;
    if (kind == PRIMITIVE_POINTS) {
        for (int i = 0; i < chunk->primitive_count; i++) s->loads[i] = (uint16_t)least;
        return least * chunk->primitive_count;
    }
    float *shares = scratch_filled(&scratch, (size_t)chunk->vertex_count, sizeof *shares, 0);
    uint32_t *uses = s->seen, is_triangle = kind == PRIMITIVE_TRIANGLES;
    for (int i = 0; i < chunk->primitive_count; i++) {
        ChunkPrimitive primitive = chunk->primitives[i];
        uses[primitive.corners[0]]++;
        uses[primitive.corners[1]]++;
        uses[primitive.corners[2]] += is_triangle;
    }
    for (int i = 0; i < chunk->vertex_count; i++) {
        shares[i] = (float)FULL_LOAD / CLUSTER_MAX_VERTICES / (float)int_max((int)uses[i], 1);
        uses[i] = 0;
    }
    for (int i = 0; i < chunk->primitive_count; i++) {
        const uint16_t *corners = chunk->primitives[i].corners;
        float load = shares[corners[0]] + shares[corners[1]];
        if (is_triangle)
            load += shares[corners[2]] + BORDER_VERTICES_PER_TRIANGLE * FULL_LOAD / CLUSTER_MAX_VERTICES;
        total += s->loads[i] = (uint16_t)int_max(least, (int)load);
    }
    return total;
}

// Moves the primitives whose value is below `pivot` to the front, keeping their order. Returns their end.
// No branch could predict the side, so 64 answers are gathered as bits, and then each side walks its own.
static int partition(Splitter *s, int axis, int begin, int end, const uint16_t *values, size_t pivot) {
    uint16_t *list = s->lists[axis], *front = list + begin, *back = s->spare;
    for (int first = begin; first < end; first += 64) {
        const uint16_t *block = list + first;
        int count = int_min(end - first, 64);
        uint64_t below = 0;
#pragma GCC unroll 8
        for (int i = count - 1; i >= 0; i--) below = 2 * below + (values[block[i]] < pivot);
        for (uint64_t rest = ~below & UINT64_MAX >> (64 - count); rest; rest &= rest - 1)
            *back++ = block[__builtin_ctzll(rest)];
        for (; below; below &= below - 1) *front++ = block[__builtin_ctzll(below)];
    }
    memcpy(front, s->spare, (back - s->spare) * sizeof *list);
    return (int)(front - list);
}

// How many of `count` primitives, taken from `first` in steps of `step`, fit in a cluster. `vertices[n]`
// becomes the number of vertices that n of them use.
static int count_fitting(Splitter *s, const uint16_t *first, int step, int count, uint16_t *vertices) {
    count = int_min(count, s->max_primitives);
    if (s->chunk->kind == PRIMITIVE_POINTS) {
        for (int i = 0; i <= count; i++) vertices[i] = (uint16_t)i;
        return count;
    }
    ChunkPrimitive primitives[SPLIT_MAX_TRIANGLES];
    for (int i = 0; i < count; i++) primitives[i] = s->chunk->primitives[first[i * step]];
    uint32_t visit = ++s->visit, *seen = s->seen;
    for (int i = 0, used = 0; i < count; i++) {
        ChunkPrimitive primitive = primitives[i];
        for (int corner = 0; corner < 3; corner++) {
            used += seen[primitive.corners[corner]] != visit;
            seen[primitive.corners[corner]] = visit;
        }
        if (used > CLUSTER_MAX_VERTICES) return i;
        vertices[i + 1] = (uint16_t)used;
    }
    return count;
}

static void add_run(Splitter *s, int end) { s->result->run_ends[s->result->run_count++] = (uint16_t)end; }

// Makes one cluster of the range, or two by a cut across `axis` that wastes the fewest rows, if it can.
static bool finish(Splitter *s, int axis, int begin, int end) {
    const uint16_t *list = s->lists[axis];
    uint16_t low[CLUSTER_MAX_POINTS + 1] = {0}, high[CLUSTER_MAX_POINTS + 1] = {0};
    int count = end - begin, most = count_fitting(s, list + begin, 1, count, low);
    if (most == count) {
        add_run(s, end);
    } else {
        int least = count - count_fitting(s, list + end - 1, -1, count, high), best = 0,
            best_cost = INT32_MAX;
        for (int cut = least; cut <= most; cut++) {
            int rows = cluster_padded(cut) + cluster_padded(count - cut) + cluster_padded(low[cut]) +
                       cluster_padded(high[count - cut]);
            // A padded row costs as much to draw as a full one. Among equals, even halves have smaller boxes.
            int cost = 2 * rows + abs(2 * cut - count);
            if (cost < best_cost) best = cut, best_cost = cost;
        }
        if (!best) return false;
        add_run(s, begin + best);
        add_run(s, end);
    }
    memcpy(s->result->order + begin, list + begin, count * sizeof *list);
    return true;
}

static int key_extent(const Splitter *s, int axis, int begin, int end) {
    return s->keys[axis][s->lists[axis][end - 1]] - s->keys[axis][s->lists[axis][begin]];
}

static int sum_loads(const Splitter *s, int axis, int begin, int end) {
    int sum = 0;
    for (int i = begin; i < end; i++) sum += s->loads[s->lists[axis][i]];
    return sum;
}

static void divide(Splitter *s, Range range);

static void divide_both(Splitter *s, Range range, int cut, int load_before) {
    divide(s, (Range){range.begin, cut, load_before, range.largest, range.depth_axis});
    divide(s, (Range){cut, range.end, range.load - load_before, range.largest, range.depth_axis});
}

static void cut_across(Splitter *s, Range range, int axis, int cut, int load_before) {
    size_t pivot = s->ranks[axis][s->lists[axis][cut]];
    for (int other = 0; other < 3; other++)
        if (other != axis && other != range.depth_axis)
            partition(s, other, range.begin, range.end, s->ranks[axis], pivot);
    divide_both(s, range, cut, load_before);
}

// Parts a few large primitives from many small ones, which would otherwise lie in a large box. Returns
// whether it did.
static bool divide_by_size(Splitter *s, Range *range, int extent) {
    int count = range->end - range->begin, total = 0, largest = 0, cut = 0;
    if (range->largest <= extent / 2 || count < 3 * SMALLEST_ISLAND) return false;
    for (int i = range->begin; i < range->end; i++) {
        largest = int_max(largest, s->sizes[s->lists[any_axis(range)][i]]);
        total += s->sizes[s->lists[any_axis(range)][i]];
    }
    range->largest = largest;
    if (largest <= extent / 2 || largest <= OUTSIZE * (total / count + 1)) return false;
    for (int axis = 0; axis < 3; axis++)
        if (axis != range->depth_axis)
            cut = partition(s, axis, range->begin, range->end, s->sizes, (size_t)largest / 4);
    divide_both(s, *range, cut, sum_loads(s, any_axis(range), range->begin, cut));
    return true;
}

// The place of the widest gap along `axis` that is over a quarter of the extent, or 0.
static int find_gap(const Splitter *s, Range range, int axis, int extent) {
    const uint16_t *list = s->lists[axis], *keys = s->keys[axis];
    int gap = extent / 4, cut = 0, reach = 0;
    // Keys alone, at every 16th place, rule out most ranges. `reach` is how far the boxes so far extend.
    bool possible = false;
    for (int i = range.begin + SMALLEST_ISLAND; i < range.end; i += SMALLEST_ISLAND)
        possible |= keys[list[i]] - keys[list[i - SMALLEST_ISLAND]] > gap;
    for (int i = range.begin; possible && i <= range.end - SMALLEST_ISLAND; i++) {
        int key = keys[list[i]];
        if (key - reach > gap && i - range.begin >= SMALLEST_ISLAND) gap = key - reach, cut = i;
        reach = int_max(reach, key + s->sizes[list[i]]);
    }
    return cut;
}

static int longest_axis(const Splitter *s, const Range *range, int except) {
    Float4 extents = {0};
    for (int axis = 0; axis < 3; axis++)
        extents[axis] = axis == except || axis == range->depth_axis
                            ? -1
                            : (float)key_extent(s, axis, range->begin, range->end);
    return float4_largest_axis(extents);
}

// Layers that face the same way, as floors do, still need to be cut apart.
static bool is_shallow(const Splitter *s, const Range *range, int axis) {
    return longest_axis(s, range, NO_AXIS) != axis &&
           !find_gap(s, *range, axis, key_extent(s, axis, range->begin, range->end));
}

static void divide(Splitter *s, Range range) {
    int begin = range.begin, end = range.end, load = range.load, count = end - begin;
    assert(count > 0);
    int axis = longest_axis(s, &range, NO_AXIS);
    // The keys are too coarse for what is left once far-off primitives have gone.
    if (count > 2 * SMALLEST_ISLAND && key_extent(s, axis, begin, end) < FEWEST_KEYS) {
        sort_lists(s, &range);
        axis = longest_axis(s, &range, NO_AXIS);
    }
    if (range.depth_axis == NO_AXIS) {
        int depth_axis = find_depth_axis(s, &range);
        if (depth_axis != NO_AXIS && is_shallow(s, &range, depth_axis)) range.depth_axis = depth_axis;
        axis = longest_axis(s, &range, NO_AXIS);
    }
    int extent = key_extent(s, axis, begin, end);
    if (divide_by_size(s, &range, extent)) return;
    int gap = find_gap(s, range, axis, extent);
    if (gap) {
        cut_across(s, range, axis, gap, sum_loads(s, axis, begin, gap));
        return;
    }
    // Cuts miss their mark by up to a primitive, which must not count as one more cluster.
    int slack = s->chunk->kind == PRIMITIVE_POINTS ? 0 : FULL_LOAD / 16;
    int clusters = (load - slack + FULL_LOAD - 1) / FULL_LOAD;
    if (clusters <= 3 && count <= 2 * s->max_primitives) {
        if (finish(s, axis, begin, end)) return;
        if (clusters <= 2 && finish(s, longest_axis(s, &range, axis), begin, end)) return;
    }
    clusters = int_max(clusters, 3);
    // Pairs share out their primitives by trial, so they come out fuller than single clusters. Hence the even
    // number nearest to half.
    int before = clusters == 3 ? 1 : (clusters + 2) / 4 * 2;
    int target = (int)((int64_t)load * before / clusters), cut = begin, load_before = 0;
    do load_before += s->loads[s->lists[axis][cut++]];
    while (load_before < target && cut < end - 1);
    cut_across(s, range, axis, cut, load_before);
}

void split_by_kd_tree(const MeshChunk *chunk, Split *split, Scratch scratch) {
    size_t count = (size_t)chunk->primitive_count;
    Splitter s = {.chunk = chunk,
                  .result = split,
                  .max_primitives =
                      chunk->kind == PRIMITIVE_POINTS ? CLUSTER_MAX_POINTS : SPLIT_MAX_TRIANGLES};
    for (int axis = 0; axis < 3; axis++) {
        s.lists[axis] = scratch_take(&scratch, count, sizeof(uint16_t));
        s.keys[axis] = scratch_take(&scratch, count, sizeof(uint16_t));
        s.ranks[axis] = scratch_take(&scratch, count, sizeof(uint16_t));
    }
    s.spare = scratch_take(&scratch, count, sizeof(uint16_t));
    s.sizes = scratch_take(&scratch, count, sizeof(uint16_t));
    s.loads = scratch_take(&scratch, count, sizeof(uint16_t));
    s.seen = scratch_filled(&scratch, (size_t)chunk->vertex_count, sizeof(uint32_t), 0);
    s.corners = scratch_take(&scratch, count, sizeof(Float4));
    s.lists[NO_AXIS] = scratch_take(&scratch, count, sizeof(uint16_t));
    for (size_t i = 0; i < count; i++) s.lists[0][i] = (uint16_t)i;
    Range all = {.end = chunk->primitive_count, .load = find_loads(&s, scratch), .depth_axis = NO_AXIS};
    sort_lists(&s, &all);
    divide(&s, all);
}
