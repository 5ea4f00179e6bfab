// Four values for each of a cluster's 64 vertices, for instruction sets that look them up in memory.
#pragma once

typedef struct {
    _Alignas(64) Row vertices[64];
} QuadTable;

// `first` is a multiple of LANES.
INLINE void table_store(QuadTable *table, int first, Quads quads) {
    quads_store(table->vertices + first, quads);
}

// The vertices at one corner of LANES primitives, which are words as a Cluster holds them.
INLINE Quads table_lookup(const QuadTable *table, const void *primitives, int corner) {
    return quads_gather(table->vertices, (const uint8_t *)primitives + corner, sizeof(uint32_t));
}
