// Views and marks that surveyors ask for: true scale, profiles, the sun, and marks on real points.
#pragma once

#include "viewport/frame_request.h"

// Makes the view orthographic, with so many units to a pixel.
void survey_set_scale(FrameRequest *request, double pixel_size);

// Cuts an upright slab that is centred on the line between two points, and looks squarely at it, with `from`
// on the left. A thickness of 0 takes one that suits the length. False if one point is above the other.
bool survey_set_profile(FrameRequest *request, Vec3 from, Vec3 to, Vec3 up, double thickness);

// The unit vector towards a sun at this azimuth, clockwise from the top of a top view, and this elevation.
Vec3 survey_sun(Vec3 up, const double angles[2]);

// The marks at these true places. In a scene of clouds alone, each moves to the nearest point.
Ruler survey_mark(const Polyline *places, PreparedScene *prepared, Pool *pool);

// What the heights of a scene's terrain are multiplied by; 1 if they are true.
static inline double survey_exaggeration(const Scene *scene) {
    return scene->mesh_count > 0 && scene->meshes[0].exaggeration != 0 ? scene->meshes[0].exaggeration : 1;
}
