// A piece of a mesh, small enough for 16-bit indices and a core's cache, on its way to becoming clusters.
//
// Vertices that differ in a normal, colour or texture coordinate may share a position. The first of them is
// the position's *site*, and stands for it wherever only the shape matters.
//
// Virtual machines often forbid a load to overtake a store whose address is still unknown. So the hot loops
// on chunks load a few items, or a block of them, before they store to places that those items decide.
#pragma once

#include "base/float4.h"
#include "geometry/clusters/cluster.h"
#include "geometry/common/scratch.h"

// The most for which a corner, numbered 4 * triangle + 0, 1 or 2, fits in 16 bits.
enum { CHUNK_MAX_PRIMITIVES = 16384, CHUNK_NONE = UINT16_MAX };

// One vertex's entry in one column.
typedef union {
    float real;
    uint32_t bits;
} Word;

typedef struct {
    _Alignas(8) uint16_t corners[3]; // a line repeats its second vertex, and a point its only one
    uint16_t hidden_edges;
} ChunkPrimitive;

typedef struct {
    PrimitiveKind kind;
    ClusterLayout layout;
    int primitive_count, vertex_count;
    ChunkPrimitive *primitives;
    Word *vertices;  // a row of layout.count words each. There is room for a vertex at every corner
    uint16_t *sites; // for each vertex, the first with the same position
    Float4 *faces;   // see face_normals.h, which also sets the next two
    float typical_edge, longest_edge;

    // Where the mesh's fields have the values of each vertex and primitive. NULL if it has none there.
    uint32_t *point_indices, *cell_indices;

    // For welding.
    uint16_t *table;        // sites, by the hash of their position
    uint16_t *next_at_site; // links the vertices of a site
    int table_shift;
} MeshChunk;

// Enough for a chunk of `capacity` primitives and any one step that works on it. The most is needed for
// normals, with three vertices of every column to a triangle. scratch_take() checks it.
static inline size_t chunk_scratch_bytes(size_t capacity) { return 8192 + 640 * capacity; }

void chunk_init(MeshChunk *chunk, PrimitiveKind kind, const ClusterLayout *layout, int capacity,
                Scratch *scratch);

static inline Word *chunk_vertex(const MeshChunk *chunk, int vertex) {
    return chunk->vertices + vertex * chunk->layout.count;
}

static inline bool chunk_has(const MeshChunk *chunk, Column column) {
    return chunk->layout.place[column] != COLUMN_ABSENT;
}

static inline Word *chunk_word(const MeshChunk *chunk, int vertex, Column column) {
    return chunk_vertex(chunk, vertex) + chunk->layout.place[column];
}

static inline Float4 chunk_position(const MeshChunk *chunk, int vertex) {
    return (Float4)((Int4)float4_load(chunk_vertex(chunk, vertex)) & (Int4){-1, -1, -1, 0});
}

// The same for equal positions in every chunk.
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
