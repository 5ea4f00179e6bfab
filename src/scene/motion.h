// Where the shapes and objects of a scene file stand, and how objects move. z is up and +x is forward.
#pragma once

#include "base/vec.h"

#include <stddef.h>

// Scales, then turns, then moves.
typedef struct {
    Vec3 position, scale;
    Vec3 angles; // roll, pitch and heading in degrees: about x, then y, then z
} Placement;

static inline Placement placement_default(void) { return (Placement){.scale = {1, 1, 1}}; }
Affine placement_transform(const Placement *placement);

enum { REPEAT_MAX_ROWS = 3 };

// Copies in a row, rows of those, and layers of those.
typedef struct {
    size_t row_count;
    size_t counts[REPEAT_MAX_ROWS];
    Vec3 steps[REPEAT_MAX_ROWS];
} Repeat;

size_t repeat_count(const Repeat *repeat);
// Moves `transform` to the place of one copy.
Affine repeat_transform(const Repeat *repeat, size_t copy, const Affine *transform);

// A corner of a path, and the straight leg from it to the next.
typedef struct {
    Vec3 point;
    double start, length; // along the path
    double heading;       // in degrees
} Leg;

// A closed loop, which is travelled at a steady speed.
typedef struct {
    Leg *legs;
    size_t count;    // 0 for no path
    double speed;    // units a second
    double rounding; // a turn starts this far before its corner, and ends as far after it
    bool turns;      // the heading follows the path
} Path;

// Works out the legs from their points, of which no two in a row may be equal.
void path_measure(Path *path);

// All of these add to an object's placement. Zero means none.
typedef struct {
    Vec3 spin;  // degrees a second
    Vec3 drift; // units a second
    Vec3 sway;  // the furthest offset of a sine wave
    double sway_seconds;
    Path path;
} Motion;

bool motion_moves(const Motion *motion);
Placement motion_apply(const Motion *motion, Placement placement, double seconds);

// Goes `distance` forward on level ground while the heading changes steadily by `turn` degrees.
Placement placement_driven(Placement placement, double distance, double turn);
