// Pages of terrain. They wait as heights, a byte or two each, and become triangles only when they are needed.
//
// Level k of a grid has every 2^k-th row and column, and the last. Each level is cut into square pages, so
// the four pages of one level cover one of the next: a quadtree.
#pragma once

#include "geometry/pages/bit_packing.h"
#include "geometry/pages/page_tree.h"
#include "scene/height_field.h"

// A page shares its outermost vertices with its neighbours, and has one more ring of samples for their
// normals.
enum { PAGE_CELLS = 48, PAGE_SAMPLES = PAGE_CELLS + 3 };

// A level's cells count as this many times smaller than an error in height. So where a pixel's error is
// allowed, the shading still has a vertex in every few pixels.
enum { CELLS_PER_ERROR = 4 };

typedef struct {
    float samples[PAGE_SAMPLES][PAGE_SAMPLES]; // NaN in holes and outside the grid
} HeightPatch;

typedef struct {
    uint32_t level, column, row;
} PatchPlace;

// How many of a grid's rows or columns a level has, and how many pages they make.
static inline size_t level_samples(size_t count, uint32_t level) { return ((count - 2) >> level) + 2; }
static inline size_t level_pages(size_t count, uint32_t level) {
    return (level_samples(count, level) - 2) / PAGE_CELLS + 1;
}

// The grid's row or column for one of a level.
static inline size_t level_to_grid(size_t sample, uint32_t level, size_t count) {
    return sample << level < count ? sample << level : count - 1;
}

typedef struct {
    float low, high; // low > high if there are only holes
    float loss;      // the farthest that a sample lies from the surface of the next level
    uint32_t triangle_count, boundary_edges;
} PatchFigures;

PatchFigures height_patch_measure(const HeightPatch *patch);

enum { PACKED_PATCH_BYTES = sizeof(int32_t) + sizeof(HeightPatch) + PACKING_SLACK };

// Returns the size.
size_t height_patch_pack(const HeightPatch *patch, uint8_t bytes[PACKED_PATCH_BYTES]);
bool height_patch_unpack(HeightPatch *patch, const uint8_t *bytes, size_t size);

ClusterLayout height_layout(const HeightField *field);
// In the mesh's coordinates, as the page has it. The place is in cells of the grid.
void height_field_position(const HeightField *field, double column, double row, float position[2]);
// The cells of a patch that one page shows: all, unless a drape is much finer than the heights.
typedef struct {
    uint8_t left, top, columns, rows;
} PatchPart;

// NULL when out of memory.
Page *height_page_create(const HeightField *field, PatchPlace place, PatchPart part, const HeightPatch *patch,
                         float skirt_depth);
