// What SSE2 and NEON do alike. The including file has defined mask_bits(), ints_select() and transpose().
#pragma once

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

INLINE void words_gather_pairs(const uint32_t *words, Ints index, Words *first, Words *second) {
    const uint32_t *a = words + index[0], *b = words + index[1], *c = words + index[2], *d = words + index[3];
    *first = (Words){a[0], b[0], c[0], d[0]};
    *second = (Words){a[1], b[1], c[1], d[1]};
}

INLINE void table_store(QuadTable *table, int first, Quads quads) {
    quads = transpose(quads);
    memcpy(table->vertices[first], &quads, sizeof quads);
}

INLINE Quads table_lookup(const QuadTable *table, const void *primitives, int corner) {
    Quads rows;
    memcpy(&rows.x, table_vertex(table, primitives, 0, corner), sizeof rows.x);
    memcpy(&rows.y, table_vertex(table, primitives, 1, corner), sizeof rows.y);
    memcpy(&rows.z, table_vertex(table, primitives, 2, corner), sizeof rows.z);
    memcpy(&rows.w, table_vertex(table, primitives, 3, corner), sizeof rows.w);
    return transpose(rows);
}
