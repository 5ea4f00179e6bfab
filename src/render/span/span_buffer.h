// What the span engine keeps in place of a depth buffer.
#pragma once

#include "render/span/scanline.h"
#include "render/tile/tile.h"

_Static_assert((int)TILE_WIDTH <= (int)SCANLINE_PIXELS, "a scanline must hold a tile's row");

typedef struct {
    Tile *tile;
    bool has_limits; // the tile's pixels hold a nearness that spans must exceed
    Scanline scanlines[TILE_HEIGHT];
} SpanBuffer;
