#include "scene/ramp.h"

#include "base/memory.h"

enum { MOST_STOPS = 11 };

const char *const ramp_names[RAMP_NAMED_COUNT] = {"viridis", "turbo", "coolwarm", "gray",
                                                  "inferno", "land",  "sea",      "spectrum"};

// Evenly spaced, as 0xRRGGBB; only the first may be black. Viridis and inferno are sampled from van der Walt
// and Smith's (2015), turbo from Mikhailov's (2019), and coolwarm from Moreland's (2009).
static const Pixel stops[RAMP_LABELS][MOST_STOPS] = {
    [RAMP_VIRIDIS] = {0x440154, 0x482475, 0x414487, 0x355F8D, 0x2A788E, 0x21918C, 0x22A884, 0x44BF70,
                      0x7AD151, 0xBDDF26, 0xFDE725},
    [RAMP_TURBO] = {0x30123B, 0x455BCD, 0x3E9BFE, 0x18D6CB, 0x46F884, 0xA2FC3C, 0xE1DD37, 0xFEA531, 0xEF5A11,
                    0xC42503, 0x7A0403},
    [RAMP_COOLWARM] = {0x3B4CC0, 0x6282EA, 0x8DB0FE, 0xB8D0F9, 0xDDDDDD, 0xF5C4AD, 0xF49A7B, 0xDE604D,
                       0xB40426},
    [RAMP_GRAY] = {0x000000, 0xFFFFFF},
    [RAMP_INFERNO] = {0x000004, 0x160B39, 0x420A68, 0x6A176E, 0x932667, 0xBC3754, 0xDD513A, 0xF37819,
                      0xFCA50A, 0xF6D746, 0xFCFFA4},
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

// ASPRS's, in LAS 1.4.
static const struct {
    const char *name;
    Pixel colour;
} classes[] = {
    {"never classified", 0xC8C8C8},
    {"unclassified", 0xA5AAB9},
    {"ground", 0xB0834F},
    {"low vegetation", 0xB5E07A},
    {"medium vegetation", 0x62BF4E},
    {"high vegetation", 0x23853A},
    {"building", 0xE8503F},
    {"low noise", 0xFF3DF2},
    {"key point", 0xFFE14D},
    {"water", 0x3D8BFF},
    {"rail", 0x8F5FC7},
    {"road surface", 0x66666E},
    {"overlap", 0xF7E9A8},
    {"wire guard", 0xFFB3C7},
    {"wire conductor", 0xFFC21A},
    {"transmission tower", 0xB31F5A},
    {"wire connector", 0x5FE0CF},
    {"bridge deck", 0xFF8F2E},
    {"high noise", 0xB800D6},
    {"overhead structure", 0x1FA3A3},
    {"ignored ground", 0x7A5230},
    {"snow", 0xF0FBFF},
    {"temporal exclusion", 0x4A4FA8},
};

const char *ramp_class_name(double label) {
    size_t count = COUNT_OF(classes);
    return label >= 0 && label < (double)count ? classes[(int)label].name : NULL;
}

// Steps of the golden ratio around the hues keep any few neighbours far apart.
static Pixel label_colour(int label) {
    float hue = 6 * (float)fmod(0.58 + label * 0.6180339887, 1), top = label % 3 == 2 ? 0.75F : 0.97F,
          channels[3];
    for (int i = 0; i < 3; i++) {
        float from_primary = fabsf(fmodf(hue + 9 - 2 * (float)i, 6) - 3);
        channels[i] = top * (1 - (label % 3 ? 0.75F : 0.5F) * fminf(fmaxf(from_primary - 1, 0), 1));
    }
    return pixel_from_colour((Colour){channels[0], channels[1], channels[2], 1});
}

Pixel ramp_step_colour(RampKind kind, int step) {
    if (kind == RAMP_CLASSES && ramp_class_name(step)) return classes[step].colour | 0xFF000000;
    if (ramp_is_categorical(kind)) return label_colour(step);
    int last = MOST_STOPS - 1;
    while (!stops[kind][last]) last--;
    float place = ((float)step + 0.5F) * (float)last / RAMP_STEPS;
    int stop = (int)place;
    return mix(stops[kind][stop], stops[kind][stop + 1], place - (float)stop);
}

void ramp_init(Ramp *ramp, RampKind kind, double low, double high) {
    ramp->low = low;
    ramp->steps_per_unit = high != low ? RAMP_STEPS / (high - low) : 0;
    for (int step = 0; step < RAMP_STEPS; step++) ramp->colours[step] = ramp_step_colour(kind, step);
}
