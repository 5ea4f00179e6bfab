// How values become colours: which quantity, through which ramp, over which range.
#pragma once

#include "scene/ramp.h"

typedef enum {
    COLOUR_BY_NOTHING,   // the mesh's own colours and its material
    COLOUR_BY_FIELD,     // field_value(&mesh->fields[field], index, component)
    COLOUR_BY_COORDINATE // positions[3 * vertex + component] + origin, which needs no storage
} ColouringKind;

// Quantities and ranges are in the file's own terms, never relative to a mesh, so that the meshes of several
// files can be given one range.
typedef struct {
    ColouringKind kind;
    uint32_t field; // index into the mesh's fields
    int component;  // of the field, or FIELD_MAGNITUDE; for a coordinate 0, 1 or 2
    double origin;  // the file's coordinate where the mesh's is zero
    RampKind ramp;
    double low, high; // as for ramp_init()
} Colouring;
