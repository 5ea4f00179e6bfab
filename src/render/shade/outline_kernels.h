#pragma once

#include "render/shade/outline.h"
#include "render/simd/simd.h"
#include "render/tile/tile.h"

// Notes what a tile's pixels show. Under a section it must have been shaded, which finds the cuts.
void KERNEL(outline_note_tile)(const OutlineMap *map, const Tile *tile);
// Counts the outlines in some rows, once all tiles have been noted.
void KERNEL(outline_find_rows)(const OutlineMap *map, const Frame *frame, int begin, int end);
