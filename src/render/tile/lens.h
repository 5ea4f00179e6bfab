// From view space to a tile's own coordinates, where the sample of its pixel (i, j) lies exactly at (i, j).
#pragma once

#include <math.h>
#include <stdbool.h>
#include <stdint.h>

// Corners snap to 1/256 of a pixel, after which coverage is decided exactly, in integers.
enum { SUBPIXEL_BITS = 8, SUBPIXELS = 1 << SUBPIXEL_BITS };

// What lies within this many pixels of the tile needs no clipping: its snapped coordinates stay below 2^21.
#define GUARD_BAND 8000.0F

// x = centre_x + scale * X / Z in perspective, and without the division in the orthographic projection.
typedef struct {
    float scale, centre_x, centre_y;
    float near;
    bool orthographic;
} Lens;

typedef struct {
    int32_t x, y; // in subpixels
    float nearness;
} ScreenPoint;

// For a point that is not before the near plane and hardly outside the guard band. The kernels' vector form
// in raster/project.h does the same arithmetic, so that clipped triangles meet their neighbours exactly.
static inline ScreenPoint lens_project(const Lens *lens, const float point[3]) {
    float nearness = lens->orthographic ? -point[2] : 1 / point[2];
    float scale = lens->orthographic ? lens->scale : lens->scale * nearness;
    return (ScreenPoint){(int32_t)lrintf((point[0] * scale + lens->centre_x) * SUBPIXELS),
                         (int32_t)lrintf((point[1] * scale + lens->centre_y) * SUBPIXELS), nearness};
}
