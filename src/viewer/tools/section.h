// Placing and moving the section plane.
#pragma once

#include "render/frame/view.h"
#include "render/renderer.h"

static inline bool section_is_on(Section section) { return vec3_length(section.normal) > 0; }

// Square to an axis and through the middle of the box, cutting away the half that faces the eye.
Section section_across(Bounds bounds, const Camera *camera, int axis);
// The same, for the axis that is closest to the line of sight.
Section section_facing(Bounds bounds, const Camera *camera);

// A positive distance cuts away less. The plane stops where it leaves the box.
Section section_moved(Section section, Bounds bounds, double distance);
// Follows a drag of the mouse, in pixels.
Section section_dragged(Section section, Bounds bounds, const View *view, double dx, double dy);

// The corners, in turn, of a rectangle in the plane that surrounds the box.
void section_outline(Section section, Bounds bounds, Vec3 corners[4]);
