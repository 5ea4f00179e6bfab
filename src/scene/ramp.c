#include "scene/ramp.h"

enum { STOP_COUNT = 6 };

// Evenly spaced, as 0xRRGGBB.
static const Pixel stops[RAMP_COUNT][STOP_COUNT] = {
    [RAMP_LAND] = {0x3F7D4E, 0x86AB5B, 0xD6CB85, 0xBE925F, 0xA08E84, 0xFAFAFA},
    [RAMP_SEA] = {0x1B3F8F, 0x1F65B3, 0x2590C7, 0x3BB8CC, 0x7FD8CB, 0xD2F2DC},
    [RAMP_SPECTRUM] = {0x4A6FE3, 0x2FB5D8, 0x4FD08A, 0xCFE04F, 0xF7A63C, 0xE8503F},
    [RAMP_GREY] = {0x505050, 0x737373, 0x969696, 0xB9B9B9, 0xDCDCDC, 0xFFFFFF},
};

static Pixel mix(Pixel from, Pixel to, float t) {
    Colour a = colour_from_pixel(from), b = colour_from_pixel(to);
    return pixel_from_colour(
        (Colour){a.r + (b.r - a.r) * t, a.g + (b.g - a.g) * t, a.b + (b.b - a.b) * t, 1});
}

void ramp_init(Ramp *ramp, RampKind kind, double low, double high) {
    ramp->low = low;
    ramp->steps_per_unit = high != low ? RAMP_STEPS / (high - low) : 0;
    for (int step = 0; step < RAMP_STEPS; step++) {
        float place = ((float)step + 0.5F) * (STOP_COUNT - 1) / RAMP_STEPS;
        int stop = (int)place;
        ramp->colours[step] = mix(stops[kind][stop], stops[kind][stop + 1], place - (float)stop);
    }
}
