// Colours that stand for a quantity, such as height.
#pragma once

#include "scene/colour.h"

#include <stdbool.h>

typedef enum {
    // Those that users can name.
    RAMP_VIRIDIS,
    RAMP_TURBO,
    RAMP_COOLWARM,
    RAMP_GRAY, // from black to white
    RAMP_INFERNO,
    RAMP_LAND,     // green lowland through ochre and rock to snow
    RAMP_SEA,      // deep blue to foam
    RAMP_SPECTRUM, // blue through green to red, bright throughout, for points on any background
    RAMP_GREY,     // starts above black, so that no point vanishes
    // These have a distinct colour at each step, which is a whole value modulo RAMP_STEPS.
    RAMP_LABELS,
    RAMP_CLASSES, // the usual colours of the classes of LAS
    RAMP_COUNT,
    RAMP_NAMED_COUNT = RAMP_GREY
} RampKind;

enum { RAMP_STEPS = 1024 };

extern const char *const ramp_names[RAMP_NAMED_COUNT];

// For what has no value.
#define RAMP_MISSING 0xFF8C8C8CU

static inline bool ramp_is_categorical(RampKind kind) { return kind >= RAMP_LABELS; }
static inline int ramp_step_of_label(double label) {
    return (int)((int64_t)fmax(fmin(label, 1e18), -1e18) & (RAMP_STEPS - 1));
}
Pixel ramp_step_colour(RampKind kind, int step);

// The name of a class of LAS, or NULL if the standard gives it none.
const char *ramp_class_name(double label);

typedef struct {
    Pixel colours[RAMP_STEPS];
    double low, steps_per_unit;
} Ramp;

// Spreads the colours from `low` to `high`, which may be the lesser. If those are equal, every value gets
// the first colour.
void ramp_init(Ramp *ramp, RampKind kind, double low, double high);

// Values beyond the ends get the ends' colours, and NaN the first.
static inline Pixel ramp_colour(const Ramp *ramp, double value) {
    double step = (value - ramp->low) * ramp->steps_per_unit;
    return ramp->colours[step >= RAMP_STEPS ? RAMP_STEPS - 1 : step > 0 ? (int)step : 0];
}
