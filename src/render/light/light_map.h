// Ambient occlusion and soft shadows, for any engine. Before the frame is drawn:
//
//   G-buffer the engine finds the surface at each pixel's centre
//   ambient  each of those looks for its horizon among the others, in a few directions
//   shadows  the rasterizer draws the scene as the key light sees it, and each looks itself up there
//   blur     neighbouring pixels have looked in different directions; those on one surface pool what they
//   found
//
// Then every sample of the frame takes its light from the nearby pixel whose surface it lies on.
#pragma once

#include "render/frame/frame.h"

// Pixels around the picture, so that kernels can read neighbours without a test.
enum { LIGHT_MARGIN = 4 };
// After this many pixels across or down, the directions in which they look repeat.
enum { LIGHT_PERIOD = 4 };

// Rows of pixels. Where no triangle is seen, the nearness is NEARNESS_NONE and the rest is zero.
struct LightMap {
    float *nearness;
    float *slopes[2];  // how the face's nearness changes from one pixel to the next, across and down
    uint32_t *normals; // as shaded, in view space; see cluster_pack_normal()
    uint32_t *losses;  // see FULL_LOSS
    union {
        float *lifts;    // how far along its normal a pixel looks from, to be clear of its own surface
        uint32_t *spare; // for blurring, once those are done with
    };
    // In the angular projection, the sine and the cosine of each column's azimuth and each row's depression.
    float *columns[2], *rows[2];
    size_t pitch;
    atomic_size_t lit_pixels;    // that show a triangle
    _Atomic uint64_t key_losses; // their sum
};

static inline size_t light_place(const LightMap *map, int x, int y) {
    return (size_t)(y + LIGHT_MARGIN) * map->pitch + (size_t)(x + LIGHT_MARGIN);
}

// The shares of the surroundings' light and of the key light that are blocked, in the low and the high half.
enum { FULL_LOSS = 0x7fff };
// Empty, for a frame that has its draws. NULL when out of memory.
LightMap *light_map_create(const Frame *frame);
void light_map_destroy(LightMap *map);
