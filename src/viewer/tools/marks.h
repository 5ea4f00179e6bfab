// What the tools draw over the picture.
#pragma once

#include "viewer/drawing/framebuffer.h"
#include "viewer/tools/tools.h"

extern const Colour fault_colours[3], section_colour, ruler_colour;

bool marks_need_depth(const Tools *tools, const ViewState *state);
// Where a point of the scene is in the picture. False if it is outside.
bool marks_place(const View *view, Vec3 point, Vec3 *at);
// `target` holds a copy of `shown`. The marks follow its camera, which the user may have left already.
void marks_draw(const Tools *tools, const Model *model, const Framebuffer *shown, double scale,
                const Picture *target);
