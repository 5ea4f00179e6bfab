// The text over the picture: what it says, and where it goes.
#pragma once

#include "base/error.h"
#include "viewer/input/key.h"
#include "viewport/figure/canvas.h"

enum { PANEL_MAX_ROWS = 48 };

// A row without a name is a heading.
typedef struct {
    char name[24], value[104];
    Pixel colour; // of the name; 0 for the usual one
} PanelRow;

typedef struct {
    PanelRow rows[PANEL_MAX_ROWS];
    int count;
} Panel;

// Empty texts and panels are not drawn. It has no padding, so that memcmp() can tell when it has changed.
typedef struct {
    char rate[16];          // at the top left
    Panel tools;            // under it
    Panel statistics;       // at the top right
    char cursor[104];       // its coordinates, beside the rate
    char task[400];         // at the bottom, with a bar
    int percent;            // negative for no bar
    int is_alone;           // there is no picture, so the task and the messages go in the middle
    Error problem, message; // above the task
    int help;               // whether to show it
    int left, bottom;       // the pixels that a panel and the timeline take at those sides
    char way_back[128];     // when nothing is in view
} Overlay;

// The value may come from a file. Rows past the last are dropped.
void panel_add(Panel *panel, const char *name, Pixel colour, const char *format, ...) PRINTF_LIKE(4);

// The help has a size of its own, and changing a typeface's size throws away its glyphs.
typedef struct {
    Typeface *text, *help;
} OverlayFonts;

// `scale` is 1 on an ordinary display.
int overlay_text_size(double scale);
void overlay_draw(const Overlay *overlay, const OverlayFonts *fonts, const KeyLayout *layout, double scale,
                  const Picture *picture);
