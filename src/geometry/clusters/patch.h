// A piece of a mesh, small enough for 16-bit indices and a core's cache, on its way to becoming clusters.
//
// Virtual machines often forbid a load to overtake a store whose address is still unknown. So the hot loops
// on patches load a few items, or a block of them, before they store to places that those items decide.
#pragma once

#include "geometry/clusters/cluster.h"
#include "geometry/clusters/float4.h"
#include "geometry/clusters/scratch.h"

enum { PATCH_MAX_PRIMITIVES = 16384, PATCH_NONE = UINT16_MAX };

// One vertex's entry in one column.
typedef union {
    float real;
    uint32_t bits;
} Word;

typedef struct {
    _Alignas(8) uint16_t corners[3]; // a line repeats its second vertex, and a point its only one
    uint16_t hidden_edges;
} PatchPrimitive;

typedef struct {
    PrimitiveKind kind;
    ClusterLayout layout;
    int primitive_count, vertex_count;
    PatchPrimitive *primitives;
    Word *vertices;  // a row of layout.count words each. There is room for a vertex at every corner
    uint16_t *sites; // for each vertex, the first with the same position
    Float4 *faces;   // see faces.h

    // For welding.
    uint16_t *table;        // sites, by the hash of their position
    uint16_t *next_at_site; // links the vertices of a site
    int table_shift;
} Patch;

// Enough for a patch of `capacity` primitives and any one step that works on it.
static inline size_t patch_scratch_bytes(size_t capacity) { return 8192 + 640 * capacity; }

void patch_init(Patch *patch, PrimitiveKind kind, const ClusterLayout *layout, int capacity,
                Scratch *scratch);
// Returns the index of the vertex with these words, which is added if it is new.
uint16_t patch_weld(Patch *patch, const Word *row);
// Adds those of the listed primitives whose corners are finite. Unusable normals become zero.
void patch_load(Patch *patch, const Mesh *mesh, const uint32_t *primitives, int count, Scratch scratch);

static inline Word *patch_vertex(const Patch *patch, int vertex) {
    return patch->vertices + vertex * patch->layout.count;
}

static inline bool patch_has(const Patch *patch, Column column) {
    return patch->layout.place[column] != COLUMN_ABSENT;
}

static inline Word *patch_word(const Patch *patch, int vertex, Column column) {
    return patch_vertex(patch, vertex) + patch->layout.place[column];
}

static inline Float4 patch_position(const Patch *patch, int vertex) {
    return (Float4)((Int4)float4_load(patch_vertex(patch, vertex)) & (Int4){-1, -1, -1, 0});
}

// The same for equal positions in every patch.
static inline uint64_t position_hash(const Word *row) {
    uint64_t hash = (row[0].bits | (uint64_t)row[1].bits << 32) * 0x9E3779B97F4A7C15U;
    return ((hash ^ hash >> 29) + row[2].bits) * 0xD6E8FEB86659FD93U;
}

// Zero for a vector without a direction.
static inline uint32_t normal_pack(Float4 direction) {
    Float4 unit = float4_normalize(direction);
    return cluster_pack_normal(unit[0], unit[1], unit[2]);
}

static inline Float4 normal_unpack(uint32_t packed) {
    Int4 fields = {(int32_t)(packed << 22), (int32_t)(packed << 12), (int32_t)(packed << 2), 0};
    return __builtin_convertvector(fields >> 22, Float4) * (1.0F / 511);
}

// Blue, green, red and alpha.
static inline Int4 colour_unpack(Pixel pixel) {
    return (Int4){pixel & 255, pixel >> 8 & 255, pixel >> 16 & 255, pixel >> 24};
}

// What a vertex gets when nothing tells its normal: +z.
#define NORMAL_FALLBACK (511U << 20)
