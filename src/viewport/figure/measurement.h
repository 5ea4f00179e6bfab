// A line through marked points, and what a surveyor reads from it.
#pragma once

#include "render/frame/view.h"
#include "settings/settings.h"
#include "viewport/figure/canvas.h"

typedef struct {
    Polyline line;                   // at true heights
    Vec3 shown[POLYLINE_MAX_POINTS]; // with any exaggeration
    Vec3 up;
} Ruler;

extern const Colour ruler_colour;

typedef struct {
    // Of the last stretch. The differences are signed, from its start to its end.
    Vec3 difference;
    double distance, horizontal, rise;
    double slope; // in degrees, upwards
    double angle; // in degrees, at its start, between it and the stretch before; 0 without one

    // Of the whole line, and of the polygon that closes it.
    double length, perimeter;
    double area;         // in the plane that fits it best
    double plan_area;    // seen from above
    bool crosses_itself; // seen square to that plane. The areas then mean nothing
} Measurement;

// It has two points or more.
Measurement ruler_measure(const Ruler *ruler);

typedef struct {
    char text[48];
} LengthText;

// To a thousandth, or to six digits if that is finer. `unit` may be NULL.
LengthText length_text(double length, const char *unit);

// Where a point of the scene is in the picture. False if it is outside.
bool ruler_place(const View *view, Vec3 point, Vec3 *at);
// With the length of each stretch, and the area. The typeface has its size.
void ruler_draw(const Ruler *ruler, const char *unit, const View *view, Typeface *typeface,
                const Picture *picture);
