// One worker's buffers for shading a tile.
#pragma once

#include "render/tile/fragments.h"

// The pixels of one vector that show one slot. Or several whole vectors in a row that show one primitive.
typedef struct {
    uint16_t place, lanes;
    uint16_t length; // in vectors
    uint32_t next;   // the slot's next run; 0 ends the list
} PixelRun;

// The first of a slot's runs that show one primitive in every lane, and the first of the others.
typedef struct {
    uint32_t uniform, mixed;
} RunLists;

// Where a slot's points have their colours or values; see dots.h. A coordinate v lies at
// (v - before) * steps + after on the ramp.
typedef struct {
    const void *values;
    float before, after;
} DotValues;

typedef struct {
    // The result. Alpha is the surface's own, and not premultiplied.
    _Alignas(64) Pixel colours[TILE_PIXELS];

    // Given, in a frame with a light map: the shares of the surroundings' light and of the key light that
    // arrive.
    float ambient_share[TILE_PIXELS], key_share[TILE_PIXELS];

    // The same for fragments, and the rays through their first samples.
    Pixel fragment_colours[FRAGMENTS_ROOM];
    float fragment_ambient_share[FRAGMENTS_ROOM], fragment_key_share[FRAGMENTS_ROOM];
    float fragment_rays[2][FRAGMENTS_ROOM];

    // The pixels or fragments, sorted by slot.
    RunLists run_lists[TILE_SLOTS];
    PixelRun runs[FRAGMENTS_CAPACITY + 1];
    // The index in each lane of each run; a uniform one has only the first. Lanes outside a run repeat one
    // inside, so all are safe to look up.
    uint8_t run_indices[(FRAGMENTS_CAPACITY + 1) * BLOCK_PIXELS];

    DotValues dots[TILE_SLOTS];
    float slot_widths[TILE_SLOTS]; // for eye_dome_note_discs()
} Shader;
