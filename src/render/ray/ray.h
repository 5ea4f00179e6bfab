// The ray engine: visibility by one ray for each pixel.
#pragma once

#include "render/simd/simd.h"
#include "render/tile/tile.h"

void KERNEL(ray_tile)(Tile *tile);

// A tile's rays in bundles, each known by the ray through its middle. A cell is a square of 16 blocks.
enum {
    CELL_SIDE = 4 * BLOCK_SIDE,
    CELL_COLUMNS = TILE_WIDTH / CELL_SIDE,
    TILE_CELLS = TILE_PIXELS / (CELL_SIDE * CELL_SIDE)
};

typedef struct {
    _Alignas(64) float cells[3][TILE_CELLS];
    float blocks[3][TILE_CELLS][16];
    float middle[3];                              // of the tile
    float tile_radius, cell_radius, block_radius; // no ray of a bundle differs from its middle by more
} Bundles;

void KERNEL(ray_make_bundles)(Bundles *bundles, const Tile *tile);
// Each adds a slot for the cluster, and draws it with the depth test.
void KERNEL(ray_triangles)(Tile *tile, uint32_t rank, const Cluster *cluster, const Bundles *bundles);
// For lines and points in the angular projection, where straight lines are curves.
void KERNEL(ray_angular_strokes)(Tile *tile, uint32_t rank, const Cluster *cluster);
