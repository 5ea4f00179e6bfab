// A point's code and its index share a word, and are sorted together by their digits. That resolves a
// 16,384th of the cube. Cells that are still crowded, as when a stray has stretched it, are sorted again.
#include "geometry/pages/morton.h"

#include "base/float4.h"
#include "base/memory.h"

#include <assert.h>
#include <float.h>
#include <math.h>
#include <stdlib.h>

enum { LEVELS = 14, CODE_BITS = 3 * LEVELS, TOP_BITS = 12, TOPS = 1 << TOP_BITS };
enum { PASSES = 3, DIGIT_BITS = (CODE_BITS - TOP_BITS) / PASSES, DIGITS = 1 << DIGIT_BITS };
enum { CROWD = 16, FEW = 64 };
_Static_assert(TOP_BITS + PASSES * DIGIT_BITS + MORTON_INDEX_BITS == 64,
               "an item is its digits and its index");

typedef struct {
    const float *positions;
    uint64_t *items, *spare;
    uint8_t *shared;
    uint32_t spread[1 << LEVELS / 2]; // bit i of the index is bit 3 i of the entry
} Sort;

static const float *position_of(const Sort *sort, uint64_t item) {
    return sort->positions + 3 * (item & (MORTON_MAX_POINTS - 1));
}

// `to` may be `from`.
static void sort_by_insertion(const uint64_t *from, uint64_t *to, size_t count) {
    for (size_t i = 0; i < count; i++) {
        uint64_t item = from[i];
        size_t at = i;
        for (; at > 0 && to[at - 1] > item; at--) to[at] = to[at - 1];
        to[at] = item;
    }
}

static size_t digit_of(uint64_t item, int pass) {
    return item >> (MORTON_INDEX_BITS + pass * DIGIT_BITS) & (DIGITS - 1);
}

// From the lowest digit up. The passes go to and fro, and end in `sorted`.
static void sort_by_low_digits(uint64_t *items, uint64_t *sorted, size_t count) {
    uint32_t starts[PASSES][DIGITS] = {0}, below[PASSES] = {0};
    for (size_t i = 0; i < count; i++)
#pragma GCC unroll 3
        for (int pass = 0; pass < PASSES; pass++) starts[pass][digit_of(items[i], pass)]++;
    for (int digit = 0; digit < DIGITS; digit++) {
#pragma GCC unroll 3
        for (int pass = 0; pass < PASSES; pass++) {
            uint32_t own = starts[pass][digit];
            starts[pass][digit] = below[pass];
            below[pass] += own;
        }
    }
#pragma GCC unroll 3
    for (int pass = 0; pass < PASSES; pass++) {
        const uint64_t *from = pass % 2 ? sorted : items;
        uint64_t *to = pass % 2 ? items : sorted;
        for (size_t i = 0; i < count; i++) to[starts[pass][digit_of(from[i], pass)]++] = from[i];
    }
}

// The top digit comes first. A scan's order keeps to few of its buckets at a time, and each bucket then fits
// in the cache, where a pass over all the points would miss it with every store.
static void sort_by_digits(uint64_t *items, uint64_t *spare, size_t count) {
    uint32_t ends[TOPS + 1] = {0};
    for (size_t i = 0; i < count; i++) ends[(items[i] >> (64 - TOP_BITS)) + 1]++;
    for (int top = 0; top < TOPS; top++) ends[top + 1] += ends[top];
    for (size_t i = 0; i < count; i++) spare[ends[items[i] >> (64 - TOP_BITS)]++] = items[i];
    for (size_t top = 0, first = 0; top < TOPS; first = ends[top++])
        if (ends[top] - first <= FEW)
            sort_by_insertion(spare + first, items + first, ends[top] - first);
        else
            sort_by_low_digits(spare + first, items + first, ends[top] - first);
}

typedef double Double4 __attribute__((vector_size(4 * sizeof(double))));

static void write_codes(const Sort *sort, uint64_t *restrict items, size_t count, const double corner[3],
                        double cell) {
    Double4 from = {corner[0], corner[1], corner[2], 0};
    double per_cell = 1 / cell;
    for (size_t i = 0; i < count; i++) {
        Double4 exact =
            (__builtin_convertvector(float4_from_xyz(position_of(sort, items[i])), Double4) - from) *
            per_cell;
        Float4 inside = float4_min(float4_max(__builtin_convertvector(exact, Float4), float4_all(0)),
                                   float4_all((1 << LEVELS) - 1));
        Int4 place = __builtin_convertvector(inside, Int4), low = place & ((1 << LEVELS / 2) - 1),
             high = place >> LEVELS / 2;
        const uint32_t *spread = sort->spread;
        uint64_t lower = spread[low[0]] | spread[low[1]] << 1 | spread[low[2]] << 2,
                 upper = spread[high[0]] | spread[high[1]] << 1 | spread[high[2]] << 2;
        items[i] =
            (upper << CODE_BITS / 2 | lower) << MORTON_INDEX_BITS | (items[i] & (MORTON_MAX_POINTS - 1));
    }
}

// Sorts the points of one cube, which share `depth` halvings.
static void sort_cube(const Sort *sort, size_t begin, size_t end, const double corner[3], double side,
                      int depth) {
    uint64_t *items = sort->items;
    double cell = side / (1 << LEVELS);
    write_codes(sort, items + begin, end - begin, corner, cell);
    if (end - begin <= FEW)
        sort_by_insertion(items + begin, items + begin, end - begin);
    else
        sort_by_digits(items + begin, sort->spare + begin, end - begin);

    for (size_t first = begin, next; first < end; first = next) {
        for (next = first + 1; next < end && (items[next] ^ items[first]) < MORTON_MAX_POINTS; next++)
            sort->shared[next] = MORTON_NEVER;
        if (next < end) sort->shared[next] = (uint8_t)(depth + __builtin_clzll(items[next] ^ items[first]));
        if (next - first <= CROWD || depth + 2 * CODE_BITS > MORTON_NEVER) continue;
        const float *position = position_of(sort, items[first]);
        double inner[3];
        for (int axis = 0; axis < 3; axis++)
            inner[axis] = corner[axis] + floor((position[axis] - corner[axis]) / cell) * cell;
        sort_cube(sort, first, next, inner, cell, depth + CODE_BITS);
    }
}

bool morton_sort(MortonOrder *order, const float *positions, size_t count) {
    assert(count <= MORTON_MAX_POINTS);
    Sort sort = {positions,
                 memory_array(count, sizeof(uint64_t)),
                 memory_array(count, sizeof(uint64_t)),
                 memory_zeroed(count, 1),
                 {0}};
    *order = (MortonOrder){.shared = sort.shared};
    if (sort.items && sort.spare && sort.shared) {
        for (size_t i = 1; i < COUNT_OF(sort.spread); i++) sort.spread[i] = sort.spread[i / 2] << 3 | (i & 1);
        Box box = box_empty();
        for (size_t i = 0; i < count; i++) {
            Float4 position = float4_from_xyz(positions + 3 * i);
            if (!float4_is_finite(position)) continue;
            box = box_include(box, position);
            sort.items[order->count++] = i;
        }
        order->corner = (Vec3){box.min[0], box.min[1], box.min[2]};
        Vec3 size = vec3_sub((Vec3){box.max[0], box.max[1], box.max[2]}, order->corner);
        order->side = ldexp(2, ilogb(fmax(fmax(size.x, size.y), fmax(size.z, FLT_MIN))));
        sort_cube(&sort, 0, order->count, (double[]){box.min[0], box.min[1], box.min[2]}, order->side, 0);

        order->points = (uint32_t *)sort.spare;
        sort.spare = NULL;
        for (size_t i = 0; i < order->count; i++) order->points[i] = sort.items[i] & (MORTON_MAX_POINTS - 1);
    }
    free(sort.items);
    free(sort.spare);
    return order->points;
}

void morton_release(MortonOrder *order) {
    free(order->points);
    free(order->shared);
}

size_t morton_cut(const uint8_t *shared, size_t begin, size_t end) {
    uint8_t least = MORTON_NEVER;
    for (size_t i = begin + 1; i < end; i++) least = shared[i] < least ? shared[i] : least;
    if (least == MORTON_NEVER) return begin + (end - begin) / 2;
    return (size_t)((const uint8_t *)memchr(shared + begin + 1, least, end - begin - 1) - shared);
}

enum { BLOCK = 32 };

// Of a block. The count fits a byte, so a vector takes sixteen at once.
static uint8_t count_less(const uint8_t *shared, uint8_t halvings) {
    uint8_t count = 0;
#pragma GCC unroll 1
    for (int i = 0; i < BLOCK; i++) count = (uint8_t)(count + (shared[i] < halvings));
    return count;
}

size_t morton_count_cells(const uint8_t *shared, size_t begin, size_t end, int level) {
    uint8_t halvings = (uint8_t)(3 * level);
    size_t count = 1, at = begin + 1;
    for (; at + BLOCK <= end; at += BLOCK) count += count_less(shared + at, halvings);
    for (; at < end; at++) count += shared[at] < halvings;
    return count;
}

size_t morton_list_cells(const uint8_t *shared, size_t begin, size_t end, int level, uint32_t *starts) {
    uint8_t halvings = (uint8_t)(3 * level);
    size_t count = 1;
    starts[0] = (uint32_t)begin;
    for (size_t at = begin + 1; at < end; at += BLOCK) {
        size_t stop = at + BLOCK < end ? at + BLOCK : end;
        if (stop < end && count_less(shared + at, halvings) == 0) continue;
        for (size_t i = at; i < stop; i++) {
            starts[count] = (uint32_t)i; // overwritten unless a cell starts there
            count += shared[i] < halvings;
        }
    }
    starts[count] = (uint32_t)end;
    return count;
}
