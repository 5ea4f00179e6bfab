// The few things that panels, legends and sliders are made of. They keep no state: whoever lays them out
// draws them, and finds what a click is on by the same boxes.
#pragma once

#include "viewport/figure/canvas.h"

#define DIM_COLOUR 0xff5c6470U
#define TRACK_COLOUR 0x40ffffffU

// A picture, and the typeface at the size in which it is drawn on.
typedef struct {
    const Picture *picture;
    Typeface *typeface;
    Cell cell;
} Sheet;

static inline Sheet sheet_on(const Picture *picture, Typeface *typeface) {
    return (Sheet){picture, typeface, typeface_cell(typeface_metrics(typeface).size)};
}

static inline bool box_holds(Box box, double x, double y) {
    return x >= box.x && x < box.x + box.width && y >= box.y && y < box.y + box.height;
}

void widget_panel(const Sheet *sheet, Box box, Pixel colour);
// One line, which ends in an ellipsis if it is too long. It may come from a file.
void widget_label(const Sheet *sheet, Box box, const char *text, Pixel colour);
void widget_button(const Sheet *sheet, Box box, const char *text);
// `share` is how much of what it stands for is on.
void widget_switch(const Sheet *sheet, Box box, double share, Pixel colour);
// Filled up to `share`. A progress bar is one without a knob.
void widget_slider(const Sheet *sheet, Box box, double share, bool has_knob);
// It shows the hint while it is empty.
void widget_entry(const Sheet *sheet, Box box, const char *text, const char *hint, bool has_focus);
