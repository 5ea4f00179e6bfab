// Dividing a patch's primitives among clusters.
#pragma once

#include "geometry/clusters/patch.h"

// More would seldom fit, and would start another row.
enum { SPLIT_MAX_TRIANGLES = 96 };

typedef struct {
    uint16_t end; // in `order`
    uint16_t vertex_count;
} SplitPart;

typedef struct {
    uint16_t *order; // the primitives, part after part
    SplitPart *parts;
    int part_count;
} Split;

// The result's arrays stay in `scratch`.
Split split_patch(const Patch *patch, Scratch *scratch);
// The same, for clusters that will be drawn too seldom to repay the care.
Split split_patch_quickly(const Patch *patch, Scratch *scratch);
