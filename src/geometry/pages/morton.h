// Points in the order of a Z-shaped curve (Morton, 1966), which is a walk through their octree: the points of
// any cell, at any level, follow each other.
#pragma once

#include "base/vec.h"

#include <stddef.h>
#include <stdint.h>

enum { MORTON_INDEX_BITS = 22, MORTON_MAX_POINTS = 1 << MORTON_INDEX_BITS, MORTON_NEVER = UINT8_MAX };

typedef struct {
    uint32_t *points; // the finite ones
    // For each, how many halvings of the root's cube it shares with the one before: z, y, x, z and so on. So
    // it starts a new cell of level L if this is below 3 L. MORTON_NEVER if the order did not tell them
    // apart.
    uint8_t *shared;
    size_t count;
    Vec3 corner; // of the cube
    double side; // a power of two
} MortonOrder;

// Fails when out of memory. Release the order either way.
bool morton_sort(MortonOrder *order, const float *positions, size_t count);
void morton_release(MortonOrder *order);

// The place in (begin, end) where the points of that range part first.
size_t morton_cut(const uint8_t *shared, size_t begin, size_t end);
// How many cells of a level hold the points of [begin, end).
size_t morton_count_cells(const uint8_t *shared, size_t begin, size_t end, int level);
// Lists where they start, and then `end`. Returns their count.
size_t morton_list_cells(const uint8_t *shared, size_t begin, size_t end, int level, uint32_t *starts);
