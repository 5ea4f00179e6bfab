// What the tools draw over the picture.
#pragma once

#include "viewer/drawing/framebuffer.h"
#include "viewer/tools/tools.h"

extern const Colour fault_colours[3], section_colour;

bool marks_need_depth(const Tools *tools, const ViewState *state);

// `target` holds a copy of `shown`. The marks follow its camera, which the user may have left already.
void marks_draw(const Tools *tools, const ViewState *state, const Framebuffer *shown, double scale,
                Typeface *typeface, const Picture *target);
