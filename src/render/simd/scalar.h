// The vector layer in plain C, one lane wide: the reference that the instruction sets must equal.
#pragma once

#include <math.h>

#define LANES 1

typedef float Floats;
typedef int32_t Ints;
typedef uint32_t Words;
typedef int32_t Mask;

INLINE Mask floats_less(Floats a, Floats b) { return a < b; }
INLINE Mask floats_at_most(Floats a, Floats b) { return a <= b; }
INLINE Mask ints_less(Ints a, Ints b) { return a < b; }
INLINE Mask ints_equal(Ints a, Ints b) { return a == b; }

INLINE Mask mask_without(Mask mask, Mask removed) { return mask & ~removed; }
// Bit i stands for lane i.
INLINE uint32_t mask_bits(Mask mask) { return (uint32_t)mask; }
INLINE Mask mask_from_bits(uint32_t bits) { return (Mask)(bits & 1); }

INLINE Ints ints_select(Mask mask, Ints yes, Ints no) { return mask ? yes : no; }
INLINE Ints ints_min(Ints a, Ints b) { return a < b ? a : b; }
INLINE Ints ints_max(Ints a, Ints b) { return a > b ? a : b; }
// If either is NaN, these give `b`.
INLINE Floats floats_min(Floats a, Floats b) { return a < b ? a : b; }
INLINE Floats floats_max(Floats a, Floats b) { return a > b ? a : b; }
INLINE Floats floats_sqrt(Floats v) { return sqrtf(v); }
INLINE Floats floats_ceil(Floats v) { return ceilf(v); }
INLINE Floats floats_floor(Floats v) { return floorf(v); }

INLINE Floats floats_from_ints(Ints v) { return (float)v; }
// To the nearest, with ties to even. What does not fit gives a value that depends on the instruction set.
INLINE Ints ints_round(Floats v) { return (Ints)lrintf(v); }
INLINE Ints ints_from_lanes(const int32_t lanes[LANES]) { return lanes[0]; }

// Each lane holds two signed 16-bit values. Gives the sum of the two products.
INLINE Ints pairs_dot(Ints a, Ints b) { return (int16_t)a * (int16_t)b + (a >> 16) * (b >> 16); }

// May rewrite the other lanes with what they hold.
INLINE void ints_store_where(void *to, Mask mask, Ints v) {
    if (mask) memcpy(to, &v, sizeof v);
}
// Writes four words that will not be read again soon, past the caches where that is faster. `to` is aligned
// to 16 bytes. Other threads may rely on them only after stream_finish().
INLINE void stream_four(uint32_t *to, const uint32_t *from) { memcpy(to, from, 4 * sizeof *to); }
INLINE void stream_finish(void) {}

// Stores the chosen lanes side by side and returns their number. May write a whole vector.
INLINE int ints_compress(int32_t *to, Mask mask, Ints v) {
    memcpy(to, &v, sizeof v);
    return mask;
}

INLINE Ints ints_pick(const int32_t table[16], Ints index) { return table[index]; }

// For values from 0 to 255.
INLINE void bytes_store(uint8_t *to, Ints v) { *to = (uint8_t)v; }
// Replaces each of the three lower bytes of a word, all below 64, with the table's entry for it. The top byte
// becomes anything.
INLINE Ints bytes_translate(const uint8_t table[64], Ints v) {
    return table[v & 63] | table[v >> 8 & 63] << 8 | table[v >> 16 & 63] << 16;
}

// Four values in each lane.
typedef struct {
    Floats x, y, z, w;
} Quads;

// Each lane has a row of its own. Their numbers lie `stride` bytes apart.
INLINE Quads quads_gather(const Row *rows, const uint8_t *numbers, int stride) {
    (void)stride;
    const float *row = rows[*numbers].values;
    return (Quads){row[0], row[1], row[2], row[3]};
}
INLINE void quads_scatter(Row *rows, const uint8_t *numbers, int stride, Quads quads) {
    (void)stride;
    rows[*numbers] = (Row){{quads.x, quads.y, quads.z, quads.w}};
}
// To LANES rows in turn.
INLINE void quads_store(Row *rows, Quads quads) { *rows = (Row){{quads.x, quads.y, quads.z, quads.w}}; }

#include "render/simd/plain_filter.h"
#include "render/simd/row_table.h"
