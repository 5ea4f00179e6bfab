// LAZ (Isenburg, "LASzip: lossless compression of LiDAR data", 2013): the points of a LAS file, compressed.
#pragma once

#include "formats/common/cloud_binary.h"

typedef struct {
    Text description; // the body of the record "laszip encoded"
    size_t start;     // of the points in the file
    size_t record_size;
    bool is_layered; // as the point format demands
} LazDef;

// `cloud` has all but its data.
bool laz_read(const LazDef *def, BinaryCloud *cloud, const InputFile *input, Scene *scene, Error *error);
