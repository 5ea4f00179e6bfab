#include "scene/keyframes.h"

#include "scene/trs.h"

#include <stdlib.h>

// The last key that is not later than `seconds`, or else the first.
static size_t key_before(const Keyframes *keys, double seconds) {
    size_t low = 0, high = keys->count;
    while (high - low > 1) {
        size_t middle = low + (high - low) / 2;
        if (keys->times[middle] <= seconds)
            low = middle;
        else
            high = middle;
    }
    return low;
}

static const float *key_value(const Keyframes *keys, size_t key) {
    return keys->values + (keys->interpolation == INTERPOLATE_CUBIC ? 3 * key + 1 : key) * keys->width;
}

static void follow_arc(const float *from, const float *to, double t, double *value) {
    Quaternion q = quaternion_slerp((Quaternion){from[0], from[1], from[2], from[3]},
                                    (Quaternion){to[0], to[1], to[2], to[3]}, t);
    value[0] = q.x;
    value[1] = q.y;
    value[2] = q.z;
    value[3] = q.w;
}

// A cubic Hermite spline. Slopes are per second, so they scale with the `span` between the keys.
static void follow_spline(const float *from, const float *to, size_t width, double span, double t,
                          double *value) {
    const float *leaving = from + width, *arriving = to - width;
    double eased = t * t * (3 - 2 * t);
    for (size_t i = 0; i < width; i++)
        value[i] = (1 - eased) * from[i] + eased * to[i] +
                   span * t * (1 - t) * ((1 - t) * leaving[i] - t * arriving[i]);
}

void keyframes_sample(const Keyframes *keys, double seconds, bool is_rotation, double *value) {
    size_t key = key_before(keys, seconds);
    const float *from = key_value(keys, key);
    bool is_between = key + 1 < keys->count && seconds > keys->times[key];
    if (!is_between || keys->interpolation == INTERPOLATE_STEP) {
        for (size_t i = 0; i < keys->width; i++) value[i] = from[i];
        return;
    }
    const float *to = key_value(keys, key + 1);
    double span = (double)keys->times[key + 1] - keys->times[key], t = (seconds - keys->times[key]) / span;
    if (keys->interpolation == INTERPOLATE_CUBIC)
        follow_spline(from, to, keys->width, span, t, value);
    else if (is_rotation)
        follow_arc(from, to, t, value);
    else
        for (size_t i = 0; i < keys->width; i++) value[i] = (1 - t) * from[i] + t * to[i];
}

KeyPeak keyframes_peak(const Keyframes *keys, size_t component, int sign) {
    size_t top = 0;
    double most = -INFINITY, least = INFINITY;
    for (size_t key = 0; key < keys->count; key++) {
        double value = sign * (double)key_value(keys, key)[component];
        if (value > most) most = value, top = key;
        if (value < least) least = value;
    }
    if (!(most > least)) return (KeyPeak){0};
    size_t first = top, last = top;
    double half = (most + least) / 2;
    while (first > 0 && sign * (double)key_value(keys, first)[component] > half) first--;
    while (last + 1 < keys->count && sign * (double)key_value(keys, last)[component] > half) last++;
    return (KeyPeak){keys->times[top], most - least, ((double)keys->times[last] - keys->times[first]) / 2};
}

void keyframes_release(Keyframes *keys) {
    free(keys->times);
    free(keys->values);
    keys->times = keys->values = NULL;
}
