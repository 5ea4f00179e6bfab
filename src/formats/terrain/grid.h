// What every reader of terrain ends with: a grid of heights, which becomes a lit surface with z up, x to the
// east and y to the north.
#pragma once

#include "formats/reader.h"

#define GRID_MAX_CELLS ((size_t)1 << 28)

typedef enum {
    GRID_UNPLACED, // a picture, which does not say how large its cells are
    GRID_LENGTHS,  // in the heights' unit
    GRID_DEGREES   // x is longitude and y latitude; heights are in metres
} GridUnits;

typedef struct {
    size_t width, height;
    float *heights; // row by row; what is not finite is a hole
    GridUnits units;
    Vec3 first;        // the centre of the first cell. All three have a z of 0
    Vec3 across, down; // from one cell to the next in its row, and to the next row
} Grid;

// Checks the size against the limits. Allocating is separate, so that the file's size can be checked between.
bool grid_set_size(Grid *grid, uint64_t width, uint64_t height, Error *error);
bool grid_allocate(Grid *grid, Error *error);

typedef struct {
    double low, high; // low > high if there are only holes
} HeightRange;

HeightRange grid_range(const Grid *grid);

// Adds the surface to the scene if `ok`, with the load's cell size, vertical scale and drape. Frees the
// heights either way.
bool grid_finish(Grid *grid, bool ok, const InputFile *input, Scene *scene, Error *error);

// The surface of a grid in lengths, relative to `centre`. It has texture coordinates if `draped`, and
// otherwise colours from `range`. Release the mesh even after a failure.
bool grid_mesh(const Grid *grid, Vec3 centre, HeightRange range, bool draped, const LoadDef *def, Mesh *mesh,
               Error *error);
