// What a scene knows of a mesh whose primitives are not in memory. geometry/pages/page_tree.h has the rest.
#pragma once

#include <stdatomic.h>
#include <stddef.h>
#include <stdint.h>

// It never changes, and whichever thread lets go of the last reference destroys it.
typedef struct Paged {
    atomic_size_t references;
    void (*destroy)(struct Paged *paged);
    uint64_t primitive_count;
} Paged;

// Both accept NULL.
static inline Paged *paged_retain(Paged *paged) {
    if (paged) paged->references++;
    return paged;
}

static inline void paged_release(Paged *paged) {
    if (paged && --paged->references == 0) paged->destroy(paged);
}
