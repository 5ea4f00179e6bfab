// Pages of points, and the packed form in which they wait. Packing loses nothing.
#pragma once

#include "geometry/pages/page_tree.h"

typedef struct {
    ClusterLayout layout;
    const Field *fields; // only their shapes and offsets count
    size_t field_count;
    // A file such as LAS has a coordinate as integer * scale + shift. Those integers pack better than the
    // floats, which are relative to `origin`. A scale of 0 says that there are none.
    double scales[3], shifts[3], origin[3];
} PointFormat;

// The layout for the arrays that a cloud has.
ClusterLayout point_layout(bool has_normals, bool has_colours);
// In a page, with its fields.
size_t point_bytes(const PointFormat *format);
// The length of a cluster's words, with its fields.
size_t point_cluster_words(const PointFormat *format, int count);

// Points of a cloud, in Morton order.
typedef struct {
    const Mesh *cloud; // it has the format's columns and fields
    const uint32_t *points;
    const uint8_t *shared; // as in MortonOrder
    size_t count;
    float least_spacing, most_spacing, spacing_scale; // what is made of each cluster's estimate
} PointRun;

// Cuts the run into clusters and packs them, into bytes for the caller to free. Sets the node's box, spacing
// and count. NULL when out of memory.
uint8_t *point_page_pack(const PointFormat *format, const PointRun *run, PageNode *node, size_t *size);
// PACKING_SLACK bytes must follow the packed ones. NULL on failure.
Page *point_page_unpack(const PointFormat *format, const uint8_t *bytes, size_t size, Error *error);

// The spacing of a typical cluster of the run.
float point_run_typical_spacing(const PointRun *run);
