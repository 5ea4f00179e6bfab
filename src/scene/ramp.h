// Colours that stand for a quantity, such as height.
#pragma once

#include "scene/colour.h"

typedef enum {
    RAMP_LAND,     // green lowland through ochre and rock to snow
    RAMP_SEA,      // deep blue to foam
    RAMP_SPECTRUM, // blue through green to red, bright throughout, for points on any background
    RAMP_GREY,     // starts above black, so that no point vanishes
    RAMP_COUNT
} RampKind;

enum { RAMP_STEPS = 1024 };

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
