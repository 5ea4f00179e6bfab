// The rasterizer: visibility by a depth buffer.
#pragma once

#include "render/simd/simd.h"
#include "render/tile/tile.h"

void KERNEL(raster_tile)(Tile *tile);

// Each adds a slot for the cluster and draws it with the depth test.
void KERNEL(raster_triangles)(Tile *tile, uint32_t rank, const Cluster *cluster);
void KERNEL(raster_lines)(Tile *tile, uint32_t rank, const Cluster *cluster);
void KERNEL(raster_points)(Tile *tile, uint32_t rank, const Cluster *cluster);
