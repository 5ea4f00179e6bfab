// Cameras that show all of a scene but its strays, fitted to its vertices rather than to a box around them.
#pragma once

#include "geometry/prepared/prepared_scene.h"
#include "scene/framing.h"

typedef struct {
    PreparedScene *prepared;
    Pool *pool;
    double aspect; // the picture's width over its height
    Projection projection;
    size_t clip;    // the model stays in view while this plays, so the camera does not depend on the moment
    bool all_round; // and also while the eye goes round the focal point
} FitDef;

// These leave the scene posed at some moment of the clip.

// Looks at the model's centre from the named side, from a distance that is yet to be fitted.
Camera fit_aim(const FitDef *def, NamedView view);
// Slides the camera along its line of sight until the model fills the picture.
Camera fit_distance(const FitDef *def, const Camera *camera);
