// Moving the camera. `up` is the unit vector of the world's vertical, and angles are in radians.
#pragma once

#include "scene/camera.h"

// The vertical to navigate by: the scene's, unless the camera stands upright along another axis.
Vec3 navigate_vertical(const Camera *camera, Vec3 scene_up);

// Both turn the line of sight right and up, as far as straight up or down, and keep the roll.
void navigate_look(Camera *camera, Vec3 up, double right, double upward);  // about the eye
void navigate_orbit(Camera *camera, Vec3 up, double right, double upward); // about the focal point

// Clockwise, as the viewer feels it.
void navigate_roll(Camera *camera, Vec3 up, double angle);

// By distances along the heading, across it and along the vertical, whatever the pitch and the roll.
void navigate_fly(Camera *camera, Vec3 up, double forward, double right, double rise);

// Moves the eye and the focal point together.
void navigate_shift(Camera *camera, Vec3 offset);

// Multiplies the distance to `pivot` by `factor`. The pivot keeps its place in the picture.
void navigate_zoom(Camera *camera, Vec3 pivot, double factor);

// Makes `point` the focal point, with the same line of sight and at the depth that the point has now.
void navigate_focus(Camera *camera, Vec3 point);
