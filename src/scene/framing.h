// Placing the camera so that a model fills the picture.
#pragma once

#include "scene/camera.h"
#include "scene/look.h"

typedef enum {
    VIEW_FRONT,
    VIEW_BACK,
    VIEW_LEFT,
    VIEW_RIGHT,
    VIEW_TOP,
    VIEW_BOTTOM,
    VIEW_ISO,
    VIEW_THREE_QUARTER, // the default
    VIEW_COUNT
} NamedView;

extern const char *const view_names[VIEW_COUNT];

#define FRAMING_VIEW_ANGLE 30.0

// A camera that looks at the box's centre from the named side, at some distance above zero. The front is
// +Z when +Y is up and -Y when +Z is up, so that +X is on the right in both.
Camera framing_aim(Bounds bounds, Vec3 up, NamedView view);

// The largest direction . p over the model's points p; -INFINITY if it has none.
typedef double FramingReach(const void *model, Vec3 direction);

typedef struct {
    FramingReach *reach;
    const void *model;
    double aspect; // width over height
    Projection projection;
} FramingDef;

// How far from its focal point the camera must stand, on its line of sight, for the model to fit with a
// small margin. Zero if there is nothing to fit.
double framing_distance(const Camera *camera, const FramingDef *def);

// Slides the camera along its line of sight.
Camera framing_at_distance(const Camera *camera, double distance);
