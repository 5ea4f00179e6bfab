// What GeoTIFF's and GDAL's tags say about a raster.
#pragma once

#include "formats/terrain/grid.h"
#include "images/tiff_stream.h"

// A height is sample * scale + offset.
typedef struct {
    double scale, offset;
    double no_data; // NaN if no sample is set aside
} SampleMeaning;

// Sets the grid's units and place, and the scene's unit.
SampleMeaning geotiff_read_tags(const TiffStream *tiff, Grid *grid, Scene *scene);
