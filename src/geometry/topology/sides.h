// Union-find with a parity: each member of a set lies on the same side as the set's root or on the other. Two
// triangles are on the same side if their windings agree.
#pragma once

#include "base/memory.h"

#include <stdint.h>

#define SIDES_MAX_COUNT (UINT32_MAX / 2)

// A member's link is twice its parent, plus one if they lie on different sides. NULL when out of memory.
static inline uint32_t *sides_create(size_t count) {
    uint32_t *links = count <= SIDES_MAX_COUNT ? memory_array(count, sizeof *links) : NULL;
    for (size_t i = 0; links && i < count; i++) links[i] = (uint32_t)(2 * i);
    return links;
}

// The link to the root, which is the set's least member.
static inline uint32_t sides_find(uint32_t *links, uint32_t member) {
    uint32_t side = 0;
    while (links[member] / 2 != member) {
        links[member] = links[links[member] / 2] ^ (links[member] & 1);
        side ^= links[member] & 1;
        member = links[member] / 2;
    }
    return 2 * member + side;
}

// Does nothing to members of one set, even if they contradict it, as on a Möbius strip.
static inline void sides_join(uint32_t *links, uint32_t a, uint32_t b, bool differ) {
    a = sides_find(links, a);
    b = sides_find(links, b);
    if (a / 2 != b / 2) links[(a > b ? a : b) / 2] = (a > b ? b ^ (a & 1) : a ^ (b & 1)) ^ differ;
}
