// A surface over a grid: a vertex at the centre of each cell, and two triangles between each four neighbours.
#pragma once

#include "base/vec.h"

#include <stddef.h>
#include <stdint.h>

#include <math.h>

// The first and the last row, and then the first and the last column.
typedef enum { SIDE_TOP, SIDE_BOTTOM, SIDE_LEFT, SIDE_RIGHT, SIDE_COUNT } GridSide;

// Aprons reach this many cells beyond a tile's outermost vertices. That is half a cell and a little, since
// the meshes that meet there have different origins and so round differently.
#define APRON_WIDTH (0.5 + 1.0 / 256)

// In pixels of a drape that lies in pages.
enum { DRAPE_WIDEST_CELL = 254 };

// All but the heights themselves, for a grid whose heights lie in pages.
typedef struct {
    size_t width, height;
    Vec3 first, across, down; // the first cell's centre relative to the mesh's origin, and the steps from it
    double scale, offset;     // a height is sample * scale + offset
    bool has_uvs;             // from 0 to 1 over the cells
    bool is_under_pages;      // of a drape, which these coordinates reach into
    Affine into_drape;
    float *rims[SIDE_COUNT]; // the samples along each side
    // NULL unless it is a tile of a mosaic. The heights of each apron's outer edge, or NaN: at the corner
    // before the side, beside each cell, and at the corner after it.
    float *seams[SIDE_COUNT];
} HeightField;

static inline size_t height_field_side_length(const HeightField *field, GridSide side) {
    return side <= SIDE_BOTTOM ? field->width : field->height;
}

// The slope on the ground for a rise of 1 from one cell to the next, and from one row to the next.
typedef struct {
    Vec3 across, down;
    bool anticlockwise; // a step down and then a step across turn left, as they do when north is at the top
} GridSlopes;

static inline GridSlopes grid_slopes(Vec3 across, Vec3 down) {
    double turn = vec3_cross(across, down).z;
    return (GridSlopes){{down.y / turn, -down.x / turn, 0}, {-across.y / turn, across.x / turn, 0}, turn < 0};
}

// The rise for each step, from both neighbours where both exist. Each is so many steps away.
static inline float grid_rise(float before, float here, float after, float steps_before, float steps_after) {
    if (isfinite(before))
        return isfinite(after) ? (after - before) / (steps_before + steps_after)
                               : (here - before) / steps_before;
    return isfinite(after) ? (after - here) / steps_after : 0;
}

typedef struct {
    uint32_t corners[3];
    uint8_t hidden_edges; // as in Mesh
} GridTriangle;

// The triangles between heights[at], the next, and the two that follow `pitch` later. Returns how many there
// are: with one hole among the four, one is left.
static inline int grid_triangles(const float *heights, uint32_t at, uint32_t pitch, bool anticlockwise,
                                 GridTriangle triangles[2]) {
    uint32_t ring[4] = {at, anticlockwise ? at + pitch : at + 1, at + pitch + 1,
                        anticlockwise ? at + 1 : at + pitch};
    // The diagonal avoids a hole, or else stays as level as it can, which follows ridges and valleys.
    float even = fabsf(heights[ring[0]] - heights[ring[2]]), odd = fabsf(heights[ring[1]] - heights[ring[3]]);
    bool whole = isfinite(heights[ring[0]]) && isfinite(heights[ring[2]]);
    int count = 0;
    for (unsigned half = !whole || odd < even; half < 4; half += 2) {
        uint32_t a = ring[half], b = ring[(half + 1) % 4], c = ring[(half + 2) % 4];
        if (isfinite(heights[a]) && isfinite(heights[b]) && isfinite(heights[c]))
            triangles[count++] =
                (GridTriangle){{a, b, c}, isfinite(heights[ring[(half + 3) % 4]]) ? 1 << 2 : 0};
    }
    return count;
}
