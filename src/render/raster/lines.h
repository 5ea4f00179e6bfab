// A cluster's lines, or its triangles' edges, as segments in a tile's coordinates, and the pixels of those.
#pragma once

#include "render/simd/simd.h"
#include "render/tile/tile.h"

enum { CLUSTER_MAX_SEGMENTS = 3 * CLUSTER_MAX_PRIMITIVES + CLUSTER_MAX_VERTICES };

typedef struct {
    ScreenPoint ends[2];
    int index; // of the primitive
} Segment;

// Returns the number of segments that may cross the tile. They are clipped, and no edge comes twice.
int KERNEL(lines_project)(const Tile *tile, const Draw *draw, const Cluster *cluster,
                          Segment segments[CLUSTER_MAX_SEGMENTS]);

typedef struct {
    int x, y;
    float nearness;
} LinePixel;

enum { SEGMENT_MAX_PIXELS = TILE_WIDTH > TILE_HEIGHT ? TILE_WIDTH : TILE_HEIGHT };

// Returns the number of the tile's pixels that the segment lights: one for each step along its longer axis,
// with the pixels of both ends, so that even the shortest is seen.
int KERNEL(segment_pixels)(const Tile *tile, const Segment *segment, LinePixel pixels[SEGMENT_MAX_PIXELS]);
