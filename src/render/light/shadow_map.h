// The scene as the key light sees it.
//
// What lies further above a pixel than the light's reach casts no shadow on it, or a roof would put out the
// light in its room. A plain shadow map would know only of that roof. So the scene is drawn in slabs, from
// the light downwards, and the pixels in each slab look themselves up before the next is drawn. A texel then
// holds the top of what is in their own slab, and the lowest top of the slabs above.
//
// Near pixels need finer texels than far ones, so all this is done for each cascade: a band of depths, each
// four times as deep as the last.
//
// Light space is view space turned until z points away from the light, and counts in focal distances.
#pragma once

#include "render/light/light_map.h"

// In heights of the picture at the pixel's depth, and the light's radius in radians.
#define KEY_REACH 0.9F
#define KEY_RADIUS 0.11F
// The widest half-shadow, likewise in heights.
#define WIDEST_PENUMBRA (KEY_RADIUS * KEY_REACH / 2)

enum { CASCADE_COUNT = 7, PATCH_SIDE = 32, TOP_LEVEL = 0xffff };

// The pixels of one cascade in a square patch of the picture.
typedef struct {
    float low[4], high[4]; // of x, y and z in light space, and of the picture's height there
} PatchBounds;

typedef struct {
    LightMap *receivers;
    const Frame *frame; // that they belong to
    float to_light[3][3];
    int patch_columns;
    PatchBounds (*patches)[CASCADE_COUNT];

    // Of the cascade that is being drawn.
    int cascade;
    int tile_columns, width, height;
    float corner[2], texel; // where texel (0, 0) has its middle, and its side
    // Depths are kept as levels, from 0 at z = bottom up to TOP_LEVEL.
    float bottom, per_level;
    uint32_t *texels; // tile after tile: the level in this slab, and above it the one from earlier slabs
    float slab[2];    // its least and greatest z
} ShadowMap;

static inline size_t shadow_tile_start(const ShadowMap *map, int column, int row) {
    return (size_t)(row * map->tile_columns + column) * TILE_WIDTH * TILE_HEIGHT;
}
