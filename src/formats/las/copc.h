// The index of a Cloud Optimized Point Cloud (copc.io, version 1.0), whose chunks are the nodes of an octree.
#pragma once

#include "formats/common/text.h"
#include "formats/overflow.h"

typedef struct {
    const InputFile *input;
    Text info;     // the body of the record that describes the octree
    Vec3 units;    // the factors on the file's coordinates
    Bounds extent; // with those applied
    double step;   // the coarsest of its coordinates
} Copc;

// BinaryCloud.read_octree, for a Copc. An index that does not name each chunk once gives no nodes, and the
// file can still be read as any other LAZ.
Octree copc_read_octree(const void *context, const CloudPart *parts, size_t part_count);
