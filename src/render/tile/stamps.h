// The pixels that a small point covers in a block. A point is a whole number of pixels wide and starts on a
// pixel, so there are few cases, and a table is quicker than any test.
#pragma once

#include <stdbool.h>
#include <stdint.h>

// The widest reaches three blocks each way. A block starts up to STAMP_LEAD pixels before the point.
enum { WIDEST_STAMP = 9, STAMP_LEAD = 3, STAMP_SIDE = 16, STAMP_AREA = STAMP_SIDE * STAMP_SIDE };

typedef struct {
    // By whether wide points are round, by the width less one, and by the row and the column of the block's
    // first pixel, counted from STAMP_LEAD before the point's. A bit for each pixel of the block.
    uint16_t covers[2][WIDEST_STAMP * STAMP_AREA];
    bool is_ready; // it is filled in for the first cloud
} Stamps;

void stamps_init(Stamps *stamps);
