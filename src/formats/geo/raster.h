// Where a picture or a grid lies and what its samples mean. As in GDAL, a .aux.xml file beside it comes
// first, then its own tags, and then a world file and a .prj file.
#pragma once

#include "formats/geo/crs.h"
#include "images/tiff_stream.h"

// In the file's own coordinates, with a z of 0.
typedef struct {
    Vec3 first;        // the centre of the first cell
    Vec3 across, down; // from one cell to the next in its row, and to the next row
} Lattice;

// From (column, row, height), with (0, 0) at the first cell's centre.
static inline Affine lattice_transform(const Lattice *lattice) {
    return affine_from_columns(lattice->across, lattice->down, (Vec3){0, 0, 1}, lattice->first);
}

typedef struct {
    bool is_placed;
    Lattice lattice;
    Crs crs;
    double scale, offset; // a height is sample * scale + offset
    double no_data;       // NaN if no other sample is set aside
    bool has_no_data;
} Raster;

// `tiff` is the open file, or NULL for any other format.
Raster raster_describe(const InputFile *input, const TiffStream *tiff, Scene *scene);
