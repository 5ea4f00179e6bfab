// Which blocks of splats a frame draws: those in view, at the level that its detail calls for.
#pragma once

#include "render/splat/sprite.h"

// Zeroed at first, and kept from frame to frame for its memory.
typedef struct {
    SplatPlacement *placements;
    SeenBlock *blocks;
    size_t placement_count, placement_capacity, block_count, block_capacity;
} SplatChoice;

// Only what can touch `box` is listed. Fails when out of memory.
bool splat_choose(SplatChoice *choice, const Frame *frame, PixelBox box);
void splat_choice_release(SplatChoice *choice);
