// A k-d tree whose cuts leave a whole number of clusters on each side. The primitives are sorted along each
// axis once; a cut is then a place in one list, and a stable partition of the other two.
//
// A primitive's key is the low corner of its box, which makes for smooth borders and so for few shared
// vertices.
#include "render/clusters/split.h"

enum {
    KEY_MAX = UINT16_MAX,
    FULL_LOAD = 1 << 16,  // of one cluster
    MAX_TRIANGLES = 96,   // more would seldom fit, and would start another row
    SMALLEST_ISLAND = 16, // fewer primitives are not worth a cluster, however far off they lie
};

// A cluster of a regular mesh has half a vertex for each triangle, and this many more for its border.
#define BORDER_VERTICES_PER_TRIANGLE 0.225F

typedef struct {
    const Patch *patch;
    Split result;
    int max_primitives;
    uint16_t *lists[3], *spare;
    uint16_t *keys[3], *ranks[3], *sizes, *loads; // for each primitive; sizes are in the keys' unit
    uint32_t *seen, visit;                        // for each vertex, the latest visit that met it
} Splitter;

static inline Box primitive_box(const Patch *patch, int primitive) {
    const uint16_t *corners = patch->primitives[primitive].corners;
    Float4 first = patch_position(patch, corners[0]);
    return box_include(box_include((Box){first, first}, patch_position(patch, corners[1])),
                       patch_position(patch, corners[2]));
}

// A stable radix sort, a byte at a time.
static void sort_by_key(const uint16_t *input, uint16_t *output, uint16_t *spare, int count,
                        const uint16_t *keys) {
    uint32_t low[257] = {0}, high[257] = {0};
    for (int i = 0; i < count; i++) {
        low[(keys[input[i]] & 255) + 1]++;
        high[(keys[input[i]] >> 8) + 1]++;
    }
    for (int i = 1; i < 256; i++) {
        low[i] += low[i - 1];
        high[i] += high[i - 1];
    }
    for (int i = 0; i < count; i++) spare[low[keys[input[i]] & 255]++] = input[i];
    for (int i = 0; i < count; i++) output[high[keys[spare[i]] >> 8]++] = spare[i];
}

// Gives the primitives in lists[0] keys that span their own box, and sorts all three lists.
static void sort_lists(Splitter *s, int begin, int end) {
    const uint16_t *list = s->lists[0];
    Box all = box_empty();
    for (int i = begin; i < end; i++) all = box_union(all, primitive_box(s->patch, list[i]));
    float scale = KEY_MAX / float4_largest(box_size(all));
    for (int i = begin; i < end; i++) {
        Box box = primitive_box(s->patch, list[i]);
        Float4 key = box.min - all.min;
        key[3] = float4_largest(box_size(box));
        Int4 whole = __builtin_convertvector(
            float4_min(float4_max(key * scale, float4_all(0)), float4_all(KEY_MAX)), Int4);
        for (int axis = 0; axis < 3; axis++) s->keys[axis][list[i]] = (uint16_t)whole[axis];
        s->sizes[list[i]] = (uint16_t)whole[3];
    }
    // Each sort starts from the one before, so that a row of equal keys in a grid is in order too.
    for (int axis = 0; axis < 3; axis++) {
        sort_by_key(s->lists[axis ? axis - 1 : 0] + begin, s->lists[axis] + begin, s->spare, end - begin,
                    s->keys[axis]);
        for (int i = begin; i < end; i++) s->ranks[axis][s->lists[axis][i]] = (uint16_t)i;
    }
}

// Estimates how much of a cluster each primitive fills, from its shares of its vertices. Returns the sum.
static int find_loads(Splitter *s, Scratch scratch) {
    const Patch *patch = s->patch;
    int kind = (int)patch->kind, least = FULL_LOAD / s->max_primitives, total = 0;
    if (kind == PRIMITIVE_POINTS) {
        for (int i = 0; i < patch->primitive_count; i++) s->loads[i] = (uint16_t)least;
        return least * patch->primitive_count;
    }
    float *shares = scratch_filled(&scratch, (size_t)patch->vertex_count, sizeof *shares, 0);
    for (int i = 0; i < patch->primitive_count; i++)
        for (int corner = 0; corner < kind; corner++) s->seen[patch->primitives[i].corners[corner]]++;
    for (int i = 0; i < patch->vertex_count; i++) {
        shares[i] = 1 / (float)int_max((int)s->seen[i], 1);
        s->seen[i] = 0;
    }
    for (int i = 0; i < patch->primitive_count; i++) {
        float vertices = BORDER_VERTICES_PER_TRIANGLE;
        for (int corner = 0; corner < kind; corner++)
            vertices += shares[patch->primitives[i].corners[corner]];
        total += s->loads[i] = (uint16_t)int_max(least, (int)(vertices * FULL_LOAD / CLUSTER_MAX_VERTICES));
    }
    return total;
}

// Moves the primitives whose value is below `pivot` to the front, keeping their order. Returns their end.
static int partition(Splitter *s, int axis, int begin, int end, const uint16_t *values, int pivot) {
    uint16_t *list = s->lists[axis], *spare = s->spare;
    size_t kept = (size_t)begin, moved = 0;
    for (int i = begin; i < end; i++) {
        uint16_t primitive = list[i];
        size_t below = values[primitive] < pivot;
        list[kept] = spare[moved] = primitive;
        kept += below;
        moved += 1 - below;
    }
    memcpy(list + kept, spare, moved * sizeof *list);
    return (int)kept;
}

// How many of `count` primitives, taken from `first` in steps of `step`, fit in a cluster. `vertices[n]`
// becomes the number of vertices that n of them use.
static int count_fitting(Splitter *s, const uint16_t *first, int step, int count, uint16_t *vertices) {
    count = int_min(count, s->max_primitives);
    uint32_t visit = ++s->visit, *seen = s->seen;
    int used = 0, limit = s->patch->kind == PRIMITIVE_POINTS ? CLUSTER_MAX_POINTS : CLUSTER_MAX_VERTICES;
    for (int i = 0; i < count; i++) {
        const uint16_t *corners = s->patch->primitives[first[i * step]].corners;
        for (int corner = 0; corner < 3; corner++) {
            used += seen[corners[corner]] != visit;
            seen[corners[corner]] = visit;
        }
        if (used > limit) return i;
        vertices[i + 1] = (uint16_t)used;
    }
    return count;
}

static void add_part(Splitter *s, int end, int vertex_count) {
    s->result.parts[s->result.part_count++] = (SplitPart){(uint16_t)end, (uint16_t)vertex_count};
}

// Makes one cluster of the range, or two by a cut across `axis` that wastes the fewest rows, if it can.
static bool finish(Splitter *s, int axis, int begin, int end) {
    const uint16_t *list = s->lists[axis];
    uint16_t low[CLUSTER_MAX_POINTS + 1], high[CLUSTER_MAX_POINTS + 1];
    int count = end - begin, most = count_fitting(s, list + begin, 1, count, low);
    if (most == count) {
        add_part(s, end, low[count]);
    } else {
        int least = count - count_fitting(s, list + end - 1, -1, count, high), best = 0,
            best_cost = INT32_MAX;
        for (int cut = least; cut <= most; cut++) {
            int rows = cluster_padded(cut) + cluster_padded(count - cut) + cluster_padded(low[cut]) +
                       cluster_padded(high[count - cut]);
            int cost = 2 * rows + abs(2 * cut - count);
            if (cost < best_cost) best = cut, best_cost = cost;
        }
        if (!best) return false;
        add_part(s, begin + best, low[best]);
        add_part(s, end, high[count - best]);
    }
    if (axis != 0) memcpy(s->lists[0] + begin, list + begin, count * sizeof *list);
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

static void divide(Splitter *s, int begin, int end, int load);

static void cut_across(Splitter *s, int axis, int begin, int cut, int end, int load_before, int load) {
    int pivot = s->ranks[axis][s->lists[axis][cut]];
    partition(s, (axis + 1) % 3, begin, end, s->ranks[axis], pivot);
    partition(s, (axis + 2) % 3, begin, end, s->ranks[axis], pivot);
    divide(s, begin, cut, load_before);
    divide(s, cut, end, load - load_before);
}

// Parts a few large primitives from many small ones, or else pieces with a wide gap between them, since
// either would leave small things in a large box. Returns whether it did.
static bool divide_unlike(Splitter *s, int axis, int begin, int end, int load) {
    const uint16_t *list = s->lists[axis], *keys = s->keys[axis];
    int extent = key_extent(s, axis, begin, end), largest = 0, reach = 0, gap = extent / 4, cut = 0,
        total = 0;
    for (int i = begin; i < end; i++) {
        int key = keys[list[i]], size = s->sizes[list[i]];
        if (key - reach > gap && i - begin >= SMALLEST_ISLAND && end - i >= SMALLEST_ISLAND)
            gap = key - reach, cut = i;
        reach = int_max(reach, key + size);
        largest = int_max(largest, size);
        total += size;
    }
    if (largest > extent / 2 && largest > 8 * (total / (end - begin) + 1) &&
        end - begin >= 3 * SMALLEST_ISLAND) {
        for (int each = 0; each < 3; each++) cut = partition(s, each, begin, end, s->sizes, largest / 4);
        int small_load = sum_loads(s, 0, begin, cut);
        divide(s, begin, cut, small_load);
        divide(s, cut, end, load - small_load);
        return true;
    }
    if (cut) cut_across(s, axis, begin, cut, end, sum_loads(s, axis, begin, cut), load);
    return cut;
}

static int longest_axis(const Splitter *s, int begin, int end, int except) {
    Float4 extents = {0};
    for (int axis = 0; axis < 3; axis++)
        extents[axis] = axis == except ? -1 : (float)key_extent(s, axis, begin, end);
    return float4_largest_axis(extents);
}

static void divide(Splitter *s, int begin, int end, int load) {
    int axis = longest_axis(s, begin, end, -1), count = end - begin;
    // The keys are too coarse for what is left once far-off primitives have gone.
    if (count > s->max_primitives && key_extent(s, axis, begin, end) < 64) {
        sort_lists(s, begin, end);
        axis = longest_axis(s, begin, end, -1);
    }
    if (divide_unlike(s, axis, begin, end, load)) return;
    // Cuts miss their mark by up to a primitive, which must not count as one more cluster.
    int slack = s->patch->kind == PRIMITIVE_POINTS ? 0 : FULL_LOAD / 16;
    int clusters = (load - slack + FULL_LOAD - 1) / FULL_LOAD;
    if (clusters <= 3 && count <= 2 * s->max_primitives) {
        if (finish(s, axis, begin, end)) return;
        if (clusters <= 2 && finish(s, longest_axis(s, begin, end, axis), begin, end)) return;
    }
    clusters = int_max(clusters, 3);
    // Pairs share out their primitives by trial, so they come out fuller than single clusters.
    int before = clusters == 3 ? 1 : (clusters + 2) / 4 * 2;
    int target = (int)((int64_t)load * before / clusters), cut = begin, load_before = 0;
    do load_before += s->loads[s->lists[axis][cut++]];
    while (load_before < target && cut < end - 1);
    cut_across(s, axis, begin, cut, end, load_before, load);
}

Split split_patch(const Patch *patch, Scratch *scratch) {
    size_t count = (size_t)patch->primitive_count;
    Splitter s = {.patch = patch,
                  .max_primitives = patch->kind == PRIMITIVE_POINTS ? CLUSTER_MAX_POINTS : MAX_TRIANGLES};
    s.result.order = scratch_take(scratch, count, sizeof(uint16_t));
    s.result.parts = scratch_take(scratch, count, sizeof(SplitPart));
    if (count == 0) return s.result;
    Scratch rest = *scratch;
    for (int axis = 0; axis < 3; axis++) {
        s.lists[axis] = axis ? scratch_take(&rest, count, sizeof(uint16_t)) : s.result.order;
        s.keys[axis] = scratch_take(&rest, count, sizeof(uint16_t));
        s.ranks[axis] = scratch_take(&rest, count, sizeof(uint16_t));
    }
    s.spare = scratch_take(&rest, count, sizeof(uint16_t));
    s.sizes = scratch_take(&rest, count, sizeof(uint16_t));
    s.loads = scratch_take(&rest, count, sizeof(uint16_t));
    s.seen = scratch_filled(&rest, (size_t)patch->vertex_count, sizeof(uint32_t), 0);
    for (size_t i = 0; i < count; i++) s.lists[0][i] = (uint16_t)i;
    sort_lists(&s, 0, patch->primitive_count);
    divide(&s, 0, patch->primitive_count, find_loads(&s, rest));
    return s.result;
}
