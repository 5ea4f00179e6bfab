// Shading has two halves. The first finds the normal, colour and texture coordinates that each pixel sees on
// its triangle, line or point; the second applies the material and the lights. Between them the pixels of
// one draw queue up here.
//
// Each step is a short loop over the whole queue. The processor overlaps the turns of such a loop, while one
// long loop would make it wait for every division and texel, and choices are made once for many pixels.
#pragma once

#include "render/tile/pixels.h"

// Few enough patches to stay in the first-level cache.
enum { QUEUE_LENGTH = 256 / LANES };

typedef struct {
    Floats u, v;
    Floats u_rate, v_rate; // the squares of the most that each changes from one pixel to the next
} TexturePoints;

// Which of a queue's arrays are in use.
typedef struct {
    bool normals, colours, uv_sets[MESH_UV_SETS], tangents, marks;
} Needs;

typedef struct {
    Tile *tile;
    const Draw *draw;
    uint32_t rank;
    Needs needs;

    int count;
    Patch patches[QUEUE_LENGTH];
    Vectors normals[QUEUE_LENGTH]; // in view space, on the side that is seen, and of any length
    Colours colours[QUEUE_LENGTH]; // of the vertices
    TexturePoints points[MESH_UV_SETS][QUEUE_LENGTH];
    Vectors tangents[2][QUEUE_LENGTH]; // where the normal map's red and green point, of any length
    uint16_t on_edge[QUEUE_LENGTH], from_behind[QUEUE_LENGTH]; // bits of lanes
} Surfaces;

// The first half: each queues the patches of one slot.
void KERNEL(surfaces_add_triangles)(Surfaces *surfaces, const Cluster *cluster, PatchLists lists);
void KERNEL(surfaces_add_lines)(Surfaces *surfaces, const Cluster *cluster, PatchLists lists);
void KERNEL(surfaces_add_points)(Surfaces *surfaces, const Cluster *cluster, PatchLists lists);

// The second half: empties the queue into the tile.
void KERNEL(surfaces_flush)(Surfaces *surfaces);

// The steps of that. The first gives a map's texels for the queue, and the others its pixels.
void KERNEL(surfaces_sample)(const Surfaces *surfaces, MapKind kind, Ints texels[QUEUE_LENGTH]);
void KERNEL(surfaces_light_simply)(const Surfaces *surfaces, Ints pixels[QUEUE_LENGTH]);
void KERNEL(surfaces_light_physically)(const Surfaces *surfaces, Ints pixels[QUEUE_LENGTH]);

// Returns the patch's place in the queue, where the caller sets what is needed.
INLINE int surfaces_push(Surfaces *surfaces, Patch patch) {
    if (surfaces->count == QUEUE_LENGTH) KERNEL(surfaces_flush)(surfaces);
    surfaces->patches[surfaces->count] = patch;
    return surfaces->count++;
}

// The index of each pixel's primitive. Lanes outside the patch repeat one inside, so all are safe to look up.
INLINE Ints patch_indices(const Tile *tile, Patch patch) {
    const int32_t *ids = tile->ids + patch.place;
    return ints_select(mask_from_bits(patch.lanes), ints_load(ids), ints_of(ids[lowest_bit(patch.lanes)])) &
           255;
}
