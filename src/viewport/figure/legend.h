// What the colours stand for: a ramp with its values, or a list of labels.
#pragma once

#include "viewport/figure/canvas.h"
#include "viewport/quantities.h"

typedef struct {
    char text[40];
    double value;
    int is_off; // a filter hides it
    Pixel colour;
} LegendRow;

// It has no padding, so that memcmp() can tell when it has changed.
typedef struct {
    char title[48];
    double low, high;
    RampKind ramp;
    int row_count; // 0 for a ramp, and for more labels than can be listed
    LegendRow rows[FIELD_MAX_LABELS];
} Legend;

// Of the frame's colouring, or else of the meshes' own. The settings name the files.
Legend legend_describe(const Scene *scene, const FrameDef *frame, const Settings *settings);

// It stands at the right of the picture. The typeface has its size.
void legend_draw(const Legend *legend, Typeface *typeface, const Picture *picture);

typedef struct {
    bool is_inside;
    int row;      // -1 if it is on none
    double share; // of the way up a ramp
} LegendSpot;

// What a place in a picture of this size is on, with text of `size` pixels.
LegendSpot legend_find(const Legend *legend, int size, int width, int height, double x, double y);
