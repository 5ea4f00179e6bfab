// What turns a picture into a figure for a report: a legend, a scale bar, a north arrow and measurements.
#pragma once

#include "viewport/figure/legend.h"
#include "viewport/figure/measurement.h"

typedef struct {
    Legend legend; // without a title for none
    Ruler ruler;
    bool scale_bar;
    bool is_map;
    const char *unit; // a literal; NULL if unknown
} Figure;

static inline bool figure_is_empty(const Figure *figure) {
    return !*figure->legend.title && figure->ruler.line.count == 0 && !figure->scale_bar;
}

// A size for text that stays readable when the picture is put on a page.
int figure_text_size(int width, int height);

// The typeface has its size.
void figure_draw(const Figure *figure, const View *view, Typeface *typeface, const Picture *picture);
