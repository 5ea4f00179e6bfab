// The rasterizer: visibility by a depth buffer.
#pragma once

#include "render/simd/simd.h"
#include "render/tile/fragments.h"

void KERNEL(raster_tile)(Tile *tile);

// Each adds a slot for the cluster and draws it with the depth test.
void KERNEL(raster_triangles)(Tile *tile, uint32_t rank, const Cluster *cluster);
void KERNEL(raster_multisampled)(Tile *tile, uint32_t rank, const Cluster *cluster); // triangles too
void KERNEL(raster_lines)(Tile *tile, uint32_t rank, const Cluster *cluster);
void KERNEL(raster_points)(Tile *tile, uint32_t rank, const Cluster *cluster);

// A list is drained once it is longer than this, so that it stays in the cache.
enum { SINK_BATCH = 2048 };
_Static_assert(SINK_BATCH + 2 * TILE_PIXELS <= FRAGMENTS_CAPACITY, "one more triangle must fit");

typedef struct {
    Fragments *list;
    void (*drain)(void *context); // takes the list's fragments, which are all of one cluster
    void *context;
} FragmentSink;

// Adds a slot for a cluster of triangles, and gives the sink all their pixels that pass the depth test.
void KERNEL(raster_list)(Tile *tile, uint32_t rank, const Cluster *cluster, const FragmentSink *sink);
// A step of raster_points(), for a cluster that has its slot.
void KERNEL(raster_wide_points)(Tile *tile, const Draw *draw, const Cluster *cluster, int32_t first_id);
