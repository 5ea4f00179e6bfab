// What SSE2 and NEON do alike. The including file has defined mask_bits(), ints_select() and transpose().
#pragma once

INLINE Mask ints_less(Ints a, Ints b) { return a < b; }
INLINE Mask mask_from_bits(uint32_t bits) { return ((int32_t)bits & (Ints){1, 2, 4, 8}) != 0; }
INLINE Ints ints_min(Ints a, Ints b) { return ints_select(a < b, a, b); }
INLINE Ints ints_max(Ints a, Ints b) { return ints_select(a > b, a, b); }
INLINE Ints ints_from_lanes(const int32_t lanes[LANES]) {
    return (Ints){lanes[0], lanes[1], lanes[2], lanes[3]};
}

INLINE void ints_store_where(void *to, Mask mask, Ints v) {
    Ints old;
    memcpy(&old, to, sizeof old);
    v = ints_select(mask, v, old);
    memcpy(to, &v, sizeof v);
}

INLINE int ints_compress(int32_t *to, Mask mask, Ints v) {
    int count = 0;
    for (int lane = 0; lane < LANES; lane++) {
        to[count] = v[lane];
        count -= mask[lane];
    }
    return count;
}

INLINE Ints ints_pick(const int32_t table[16], Ints index) {
    return (Ints){table[index[0]], table[index[1]], table[index[2]], table[index[3]]};
}

INLINE Quads quads_gather(const Row *rows, const uint8_t *numbers, int stride) {
    Quads lanes;
    memcpy(&lanes.x, &rows[numbers[0]], sizeof(Row));
    memcpy(&lanes.y, &rows[numbers[stride]], sizeof(Row));
    memcpy(&lanes.z, &rows[numbers[2 * stride]], sizeof(Row));
    memcpy(&lanes.w, &rows[numbers[3 * stride]], sizeof(Row));
    return transpose(lanes);
}

INLINE void quads_scatter(Row *rows, const uint8_t *numbers, int stride, Quads quads) {
    Quads lanes = transpose(quads);
    memcpy(&rows[numbers[0]], &lanes.x, sizeof(Row));
    memcpy(&rows[numbers[stride]], &lanes.y, sizeof(Row));
    memcpy(&rows[numbers[2 * stride]], &lanes.z, sizeof(Row));
    memcpy(&rows[numbers[3 * stride]], &lanes.w, sizeof(Row));
}

INLINE void quads_store(Row *rows, Quads quads) {
    Quads lanes = transpose(quads);
    memcpy(rows, &lanes, sizeof lanes);
}

#include "render/simd/plain_filter.h"
#include "render/simd/row_table.h"
