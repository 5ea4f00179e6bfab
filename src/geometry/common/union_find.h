// Disjoint sets, with path halving (Tarjan and van Leeuwen, 1984). `parents[i]` starts as i, and a set's root
// is its least member, so the result does not depend on the order of joining.
#pragma once

#include <stddef.h>
#include <stdint.h>

static inline void union_find_init(uint32_t *parents, size_t count) {
    for (size_t i = 0; i < count; i++) parents[i] = (uint32_t)i;
}

static inline uint32_t union_find_root(uint32_t *parents, uint32_t member) {
    uint32_t at = parents[member];
    while (parents[at] != at) at = parents[at] = parents[parents[at]];
    return parents[member] = at;
}

static inline void union_find_join(uint32_t *parents, uint32_t a, uint32_t b) {
    a = union_find_root(parents, a);
    b = union_find_root(parents, b);
    parents[a > b ? a : b] = a > b ? b : a;
}
