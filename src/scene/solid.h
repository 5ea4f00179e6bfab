// The ready-made primitives of scene files. Each fills the cube from -0.5 to 0.5, with its axis along z.
#pragma once

#include "base/vec.h"

#include <stddef.h>

typedef enum {
    SOLID_CUBE,
    SOLID_PYRAMID,
    SOLID_PRISM,
    SOLID_SQUARE,
    SOLID_CYLINDER,
    SOLID_CONE,
    SOLID_SPHERE,
    SOLID_COUNT
} SolidKind;

// As scene files spell them.
extern const char *const solid_names[SOLID_COUNT];

enum { FACET_MAX_CORNERS = 256, SOLID_MIN_SEGMENTS = 3, SOLID_MAX_SEGMENTS = FACET_MAX_CORNERS };

typedef struct {
    SolidKind kind;
    size_t segments; // around the axis; only round solids use it
} Solid;

// One polygon, anticlockwise from outside.
typedef struct {
    size_t count;
    bool curved; // otherwise it is flat, and `normals` is not set
    Vec3 positions[FACET_MAX_CORNERS], normals[FACET_MAX_CORNERS];
} Facet;

static inline bool solid_is_round(SolidKind kind) { return kind >= SOLID_CYLINDER; }

size_t solid_facet_count(Solid solid);
size_t solid_corner_count(Solid solid); // summed over its facets
// Scene files colour facets by `index`, so their order may never change. Corners that meet are equal to
// the last bit.
void solid_facet(Solid solid, size_t index, Facet *facet);
