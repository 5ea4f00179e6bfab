// A few numbers that change with time, given at some moments and interpolated between them.
#pragma once

#include <stdbool.h>
#include <stddef.h>

typedef enum { INTERPOLATE_STEP, INTERPOLATE_LINEAR, INTERPOLATE_CUBIC } Interpolation;

typedef struct {
    Interpolation interpolation;
    size_t count;  // of keys; at least 1
    size_t width;  // numbers in a value
    float *times;  // in seconds, ascending
    float *values; // one a key; if cubic three: the arriving slope, the value, the leaving slope (per second)
} Keyframes;

// Writes `width` numbers. The first and last keys hold before and after their times. With `is_rotation` the
// values are quaternions, and linear interpolation follows the arc.
void keyframes_sample(const Keyframes *keys, double seconds, bool is_rotation, double *value);

// The key at which one of the numbers is greatest, or with a `sign` of -1 least.
typedef struct {
    double seconds;
    double range; // of the number over all the keys
    double span;  // about the time for which it stays in that half of its range
} KeyPeak;

KeyPeak keyframes_peak(const Keyframes *keys, size_t component, int sign);

void keyframes_release(Keyframes *keys);
