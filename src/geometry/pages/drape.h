// A picture of any size that lies over terrain. Level k has a texel for every 2^k by 2^k pixels, and is cut
// into square tiles. A page is a window of two by two tiles, and there is one that starts at each tile. So
// whatever is no wider than a tile lies within one window, and needs only one ordinary texture.
#pragma once

#include "geometry/pages/page_tree.h"

enum { DRAPE_TILE = 256, DRAPE_MAX_LEVELS = 16 };

typedef struct Drape {
    PageTree tree; // only a list of pages, without nodes; a copy of its block's
    size_t width, height;
    uint32_t level_count;                      // the last is one tile
    size_t level_starts[DRAPE_MAX_LEVELS + 1]; // among the tiles, which go row by row
} Drape;

typedef struct {
    uint32_t level, column, row;
} DrapeWindow;

// The texels along a side of that many pixels, and the tiles that they make.
static inline size_t drape_texels(size_t side, uint32_t level) { return ((side - 1) >> level) + 1; }
static inline size_t drape_tiles(size_t side, uint32_t level) {
    return (drape_texels(side, level) - 1) / DRAPE_TILE + 1;
}

// Of a window that starts at this tile and takes `tiles` of them.
static inline size_t drape_span(size_t side, uint32_t level, size_t tile, size_t tiles) {
    size_t left = drape_texels(side, level) - tile * DRAPE_TILE;
    return left < tiles * DRAPE_TILE ? left : tiles * DRAPE_TILE;
}

void drape_count_levels(Drape *drape);

static inline PageName drape_window_name(const Drape *drape, DrapeWindow window) {
    size_t across = drape_tiles(drape->width, window.level);
    return (PageName){&drape->tree,
                      (uint32_t)(drape->level_starts[window.level] + window.row * across + window.column)};
}

// The coarsest level that looks sharp where a unit of length spans so many pixels of the picture.
uint32_t drape_level_for(const Draping *draping, float pixels_per_unit);
// The finest window, from `level` on, that holds all of the drape under a box of the mesh.
DrapeWindow drape_window_under(const Draping *draping, Bounds box, uint32_t level);
// From the mesh's texture coordinates to the window's.
void drape_window_transform(const Draping *draping, DrapeWindow window, float transform[2][3]);
