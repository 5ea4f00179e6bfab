// DejaVu Sans Mono, from inside the program, drawn by FreeType.
#pragma once

#include "render/renderer.h"

typedef struct Typeface Typeface;

// Loads FreeType, so that a run without the viewer does not pay for starting it.
Typeface *typeface_create(Error *error);
void typeface_destroy(Typeface *typeface);

// The size of one character with its spacing, and half a line for margins.
typedef struct {
    int width, height, margin;
} Cell;

// `size` is the font's, in pixels.
Cell typeface_cell(int size);
// For all that follows. A change throws away the glyphs that have been drawn.
Cell typeface_set_size(Typeface *typeface, int size);

typedef struct {
    int size;
    double advance;    // from one character to the next, in pixels
    int ascent, pitch; // from the top of a line to its baseline, and to the top of the next
} Metrics;

Metrics typeface_metrics(const Typeface *typeface);

typedef struct {
    int left, top, width, height; // from the pen on the baseline, with y down
    uint8_t *coverage;            // 0 to 255, without padding
} Glyph;

// Valid until the next call. One that cannot be drawn is empty.
const Glyph *typeface_glyph(Typeface *typeface, uint32_t character);
