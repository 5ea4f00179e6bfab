// Where a frame is drawn to.
#pragma once

#include "scene/colour.h"

#include <stddef.h>

enum { PICTURE_MAX_SIDE = 16384 };

typedef struct {
    uint32_t character; // 0 for none
    Pixel colour;
} Letter;

// The caller's memory, top row first. The renderer writes every pixel, fastest if rows begin on cache lines.
typedef struct {
    int width, height;
    Pixel *pixels; // alpha is not premultiplied
    size_t pitch;  // pixels from one row to the next; 0 means `width`
    // Optional, and without padding. The distance to what each pixel's centre sees: along the view axis,
    // or along the ray in the angular projection. Infinite where there is nothing.
    float *depth;
    // Optional too. The index in the scene, plus one, of the part that each pixel's centre sees, or 0.
    uint32_t *part_ids;
    // Optional too: x y z. The unit normal there, in the scene's axes and on the side that is seen. Lines,
    // and points without normals, face the eye. Zero where there is nothing.
    float *normals;
    // In a terminal, text is not drawn but kept here: a letter for each pixel of every second row.
    Letter *letters;
} Picture;

static inline Pixel *picture_row(const Picture *picture, int y) {
    return picture->pixels + (size_t)y * (picture->pitch ? picture->pitch : (size_t)picture->width);
}
