#pragma once

#include "render/simd/simd.h"
#include "render/splat/sprite.h"

// For quads_gather() and quads_scatter().
static const uint8_t lanes_in_turn[16] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};

// Writes those of the block's splats that can be seen, and returns their number.
int KERNEL(splat_project)(const Frame *frame, const SplatPlacement *placement, SeenBlock seen,
                          Sprite *sprites, SpriteTag *tags);
// The entries are in order, the nearest first. The bin's place and limits are set.
void KERNEL(splat_blend)(Bin *bin, const Sprite *sprites, const BinEntry *entries, size_t count);
// Lays a blended bin over the picture.
void KERNEL(splat_cover)(const Bin *bin, const Picture *picture);
