// Lines drawn over a finished picture, to show where things are: a ground grid, contours and an axis gizmo.
#pragma once

#include "base/pool.h"
#include "render/frame/frame_def.h"
#include "render/frame/picture.h"

typedef struct {
    bool grid; // on the ground under the scene. What the picture's depth says is nearer hides it
    bool axes; // the file's x, y and z in red, green and blue, at the bottom left
    // The height between contour lines, in the scene's own lengths; 0 for none. They need the picture's
    // depth.
    double contour_step;
    Vec3 up;       // the unit axis that the ground is square to
    Bounds bounds; // the snapshot's
    Pool *pool;
} GuidesDef;

// `frame` is what the picture was drawn from. A picture without depth hides nothing.
void guides_draw(const GuidesDef *def, const FrameDef *frame, const Picture *picture);

// The greatest of 1, 2 and 5 times a power of ten that is no more than `widest`.
double guides_round_step(double widest);

// The distance between the grid's lines, in the file's units: 1, 2 or 5 times a power of ten.
double guides_grid_step(Bounds bounds);

// Of x, y and z.
extern const Colour axis_colours[3];
