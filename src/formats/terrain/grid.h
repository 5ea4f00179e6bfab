// What every reader of terrain ends with: a grid of heights, which becomes a lit surface with z up, x to the
// east and y to the north.
#pragma once

#include "formats/geo/raster.h"
#include "formats/overflow.h"

// Of a grid that is read whole, and of one that is read by rows.
#define GRID_MAX_CELLS ((size_t)1 << 28)
#define GRID_MAX_STREAMED_CELLS ((size_t)1 << 32)

// It has either its heights, or a way to read them.
typedef struct {
    size_t width, height;
    float *heights; // row by row, as the file's samples; what is not finite is a hole
    Raster raster;

    // As in GridStream.
    bool (*read)(void *context, size_t first_row, size_t row_count, float *samples, Error *error);
    OverviewReader *read_overview;
    void *context;
    size_t band_rows;
    uint64_t digest;
} Grid;

// Checks the size against the limits. Allocating is separate, so that the file's size can be checked between.
bool grid_set_size(Grid *grid, uint64_t width, uint64_t height, Error *error);
bool grid_allocate(Grid *grid, Error *error);

// Adds the surface to the scene if `ok`, with the load's cell size, vertical scale and drape. Frees the
// heights either way.
bool grid_finish(Grid *grid, bool ok, const InputFile *input, Scene *scene, Error *error);

// Reader.find_references, for any grid.
bool grid_find_references(const InputFile *input, Scene *scene, Error *error);

typedef struct {
    double low, high; // low > high if there are only holes
} HeightRange;

// The mesh without its primitives: its colours and, as if it had no holes, its bounds.
Mesh grid_mesh_outline(const Grid *grid, Vec3 centre, HeightRange range, const LoadDef *def);

// The surface of a grid in lengths, relative to `centre`, coloured over `range`. For a drape, its texture
// coordinates run from 0 to 1 over the grid's cells. Release the mesh even after a failure.
bool grid_mesh(const Grid *grid, Vec3 centre, HeightRange range, const LoadDef *def, Mesh *mesh,
               Error *error);
