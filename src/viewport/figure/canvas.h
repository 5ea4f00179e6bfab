// Boxes and text over an opaque picture. Whatever falls outside the picture is left out.
#pragma once

#include "viewport/figure/typeface.h"

#define PANEL_COLOUR 0xdc14171cU
#define TEXT_COLOUR 0xfff2f4f6U
#define NAME_COLOUR 0xffa3adbaU
#define ACCENT_COLOUR 0xff6cc0ffU

// `share` of `over`, from 0 to 255. The result is opaque.
static inline Pixel pixel_mix(Pixel under, Pixel over, uint32_t share) {
    uint32_t weight = share + (share >> 7), rest = 256 - weight;
    uint32_t red_blue = ((over & 0xff00ff) * weight + (under & 0xff00ff) * rest) >> 8 & 0xff00ff;
    uint32_t green = ((over & 0xff00) * weight + (under & 0xff00) * rest) >> 8 & 0xff00;
    return 0xff000000 | red_blue | green;
}

typedef struct {
    int x, y, width, height;
} Box;

// Blends by the colour's alpha. `radius` rounds the corners.
void canvas_fill(const Picture *picture, Box box, int radius, Pixel colour);

// Of one line of UTF-8: in characters, and in pixels.
int text_columns(const char *text);
int text_width(const Typeface *typeface, const char *text);

// One line of UTF-8, by its top left corner.
void canvas_text(const Picture *picture, Typeface *typeface, int x, int y, const char *text, Pixel colour);

// Text in a rounded box, wrapped to fit the picture, standing on `bottom` and centred on `middle`.
Box canvas_notice(const Picture *picture, Typeface *typeface, int middle, int bottom, const char *text,
                  Pixel colour, Pixel background);
