// The first step of building: sorting a mesh's primitives into compact regions that each fit in a core's
// cache. All later steps work on one region at a time.
#pragma once

#include "base/pool.h"
#include "scene/mesh.h"

typedef struct {
    uint32_t *primitives; // batch after batch, each in the mesh's order
    size_t *ends;         // of each batch in `primitives`
    size_t count, capacity;
} Batches;

// No batch has more than `limit` primitives. False when out of memory; release the batches either way.
bool batches_build(Batches *batches, const Mesh *mesh, size_t limit, Pool *pool);
void batches_release(Batches *batches);

static inline size_t batches_begin(const Batches *batches, size_t index) {
    return index ? batches->ends[index - 1] : 0;
}
