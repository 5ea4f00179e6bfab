// What the two halves of drawing splats share. The first projects each splat to a sprite: a Gaussian in the
// picture. The second blends the sprites that touch a bin of pixels, from front to back.
//
// Opacities are kept as their negative logarithms, or fades, so a sprite's alpha at a pixel is
// exp(-(fade + u u + v v)), where u and v are linear in the pixel's place.
#pragma once

#include "render/frame/frame.h"
#include "scene/splats.h"

#include <string.h>

enum { BIN_SIDE = 32, BIN_PIXELS = BIN_SIDE * BIN_SIDE };
#define FAINTEST_FADE 4.3F // an alpha of 1/74

// An instance of splats, as a frame sees it.
typedef struct {
    const Splats *splats;
    Draw draw;  // only its instance and its transform are set
    float fade; // that the user adds
} SplatPlacement;

typedef struct {
    uint32_t placement, level, index;
    uint32_t sprite_end; // once it is projected: the number after that of its last sprite
} SeenBlock;

typedef struct {
    _Alignas(32) float x;
    float y;
    float u_per_x, u_per_y, v_per_y;
    float fade;
    uint32_t colour; // 10 bits each of red, green and blue, from the lowest, in 255ths
    float reach;     // half its width
} Sprite;

// What is needed to put it in its bins and in order.
typedef struct {
    uint32_t depth;                    // as sprite_depth() reads it
    uint16_t left, top, right, bottom; // the first and the last bins
} SpriteTag;

// Keys order as their depths do, negative ones included.
static inline float sprite_depth(uint32_t key) {
    float depth;
    memcpy(&depth, &(uint32_t){key >> 31 ? key ^ 0x80000000 : ~key}, sizeof depth);
    return depth;
}

typedef struct {
    uint32_t sprite, depth;
} BinEntry;

// The sums of 4 x 4 pixels, row by row.
typedef struct {
    _Alignas(64) float red[16];
    float green[16], blue[16];
    float light[16]; // the share that still comes through from behind
} BinBlock;

typedef struct {
    BinBlock blocks[BIN_PIXELS / 16];
    // The rest counts only if `heeds_depth`. A pixel's surface is the sprite that brings its light below a
    // half.
    float limit[BIN_PIXELS];     // the depth of the meshes
    int32_t surface[BIN_PIXELS]; // among the entries, or -1
    int left, top;
    bool heeds_depth;
} Bin;

static inline int bin_place(int x, int y) {
    return (y & ~3) * BIN_SIDE + (y & 3) * 4 + (x & ~3) * 4 + (x & 3);
}
