// Draws splats over the finished meshes: project them, list them in bins, and sort and blend each bin.
#pragma once

#include "render/pipeline/effects.h"
#include "render/splat/choice.h"

// Zeroed at first, and kept from frame to frame for its memory.
typedef struct {
    SplatChoice choice;
    Sprite *sprites;
    SpriteTag *tags;
    BinEntry *entries;
    size_t *starts;
    size_t sprite_capacity, tag_capacity, entry_capacity, start_capacity;
    BinEntry *spares; // for each thread, as many as the fullest bin has
    size_t spare_capacity;
    size_t most_entries; // that memory allows, which takes reading files to find out; 0 until then
} SplatPass;

typedef struct {
    bool found;
    float depth;
    uint32_t instance;
} SplatHit;

// These draw the blocks in `pass->choice`, and fail when out of memory. The picture must have a depth if it
// shows any mesh.
bool splat_pass_draw(SplatPass *pass, const Crew *crew, const Frame *frame, FrameStats *stats);
// The surface that the splats make at a pixel, in front of `limit`.
bool splat_pass_pick(SplatPass *pass, const Crew *crew, const Frame *frame, int x, int y, float limit,
                     SplatHit *hit);
void splat_pass_release(SplatPass *pass);
