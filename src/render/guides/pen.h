// Anti-aliased lines, blended over a finished picture.
#pragma once

#include "render/frame/frame_def.h"
#include "render/frame/picture.h"
#include "render/frame/view.h"

typedef struct {
    const Picture *picture;
    Colour colour;
    double width;         // in pixels
    float hidden_opacity; // a factor on the colour's alpha where the picture's depth is nearer than the line
} Pen;

// In picture coordinates, over everything. Lines that continue each other share no pixel.
void pen_line(const Pen *pen, double from_x, double from_y, double to_x, double to_y);

// Between two points of the scene, clipped at the near plane. A line that lies in a surface is not hidden
// by it.
void pen_scene_line(const Pen *pen, const View *view, Vec3 from, Vec3 to);

// Lays `colour` over `under`, with its alpha multiplied by `coverage`. Neither is premultiplied.
Pixel pixel_over(Pixel under, Colour colour, float coverage);
