// Lines drawn over a finished picture, to show where things are: a ground grid and an axis gizmo.
#pragma once

#include "render/frame/frame_def.h"
#include "render/frame/picture.h"

typedef struct {
    bool grid;     // on the ground under the scene. What the picture's depth says is nearer hides it
    bool axes;     // the file's x, y and z in red, green and blue, at the bottom left
    Vec3 up;       // the unit axis that the ground is square to
    Bounds bounds; // the snapshot's
} GuidesDef;

// `frame` is what the picture was drawn from. A picture without depth hides nothing.
void guides_draw(const GuidesDef *def, const FrameDef *frame, const Picture *picture);

// The distance between the grid's lines, in the file's units: 1, 2 or 5 times a power of ten.
double guides_grid_step(Bounds bounds);

// Of x, y and z.
extern const Colour axis_colours[3];
