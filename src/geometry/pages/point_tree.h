// The hierarchy over one block of a cloud: as many points as are sorted in memory at once.
#pragma once

#include "geometry/pages/point_page.h"

// Takes a node's packed page, which it frees.
typedef bool PageSink(void *context, uint32_t node, uint8_t *bytes, size_t size, Error *error);

typedef struct {
    const Mesh *cloud; // of at most MORTON_MAX_POINTS vertices
    const PointFormat *format;
    PageSink *sink;
    void *context;
    const Progress *progress;
} PointTreeDef;

// Sets the tree's nodes, which the caller frees even on failure. There are none if no point is finite.
bool point_tree_build(const PointTreeDef *def, PageTree *tree, Error *error);

// All of a cloud's points as one page. NULL on failure.
Page *point_page_create(const Mesh *cloud, const PointFormat *format, float most_spacing, Error *error);
