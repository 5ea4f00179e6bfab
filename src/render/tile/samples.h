// Where a pixel is sampled for anti-aliasing.
#pragma once

#include <stdint.h>

enum { SAMPLE_COUNT = 9, ALL_SAMPLES = (1 << SAMPLE_COUNT) - 1 };

// From the pixel's centre, in subpixels. It is a turned grid of 3 x 3 in ninths of a pixel, so no two samples
// share a row or a column, and an edge that is nearly level still gets nine steps. The centre comes first.
// The arrays are long enough for ints_pick().
static const int32_t sample_offsets[2][16] = {{0, 85, -85, 28, -28, 114, -114, 57, -57},
                                              {0, -28, 28, 85, -85, 57, -57, -114, 114}};
enum { SAMPLE_REACH = 114 };
