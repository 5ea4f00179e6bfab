// Ambient occlusion and soft shadows, for any engine. Before the frame is drawn:
//
//   G-buffer the engine finds the surface at each pixel's centre
//   gather   a few rays leave each of those; neighbouring pixels send theirs in different directions
//   blur     neighbours on one surface pool their rays, which cancels that pattern
//
// Then every sample of the frame takes its light from the nearby pixel whose surface it lies on.
#pragma once

#include "render/frame/frame.h"

// Pixels around the picture, so that kernels can read neighbours without a test.
enum { LIGHT_MARGIN = 4 };

// Rows of pixels. All is zero where no triangle is seen.
struct LightMap {
    float *nearness;
    float *slopes[2];  // how the face's nearness changes from one pixel to the next, across and down
    uint32_t *normals; // as shaded, in view space; see cluster_pack_normal()
    uint32_t *losses;  // see light_pack_losses()
    union {
        float *lifts;    // how far along its normal a pixel's rays start, to be clear of their own surface
        uint32_t *spare; // for blurring, once the rays are traced
    };
    size_t pitch;
    atomic_size_t lit_pixels;    // that show a triangle
    _Atomic uint64_t key_losses; // their sum
};

static inline size_t light_place(const LightMap *map, int x, int y) {
    return (size_t)(y + LIGHT_MARGIN) * map->pitch + (size_t)(x + LIGHT_MARGIN);
}

// The shares of the surroundings' light and of the key light that are blocked, in the low and the high half.
enum { FULL_LOSS = 0x7fff };
static inline uint32_t light_pack_losses(float ambient, float key) {
    return (uint32_t)lrintf(ambient * FULL_LOSS) | (uint32_t)lrintf(key * FULL_LOSS) << 16;
}

// Empty, for a frame that has its draws. NULL when out of memory.
LightMap *light_map_create(const DrawList *draws);
void light_map_destroy(LightMap *map);

typedef void LightBlur(const LightMap *map, const View *view, int stride, int begin, int end);

// Gathers and blurs, once the G-buffer is filled in. It leaves the map unfinished when cancelled.
void light_map_finish(LightMap *map, const Frame *frame, LightBlur *blur_kernel, Pool *pool);
