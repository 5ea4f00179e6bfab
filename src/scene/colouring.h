// How values become colours: which quantity, through which ramp, over which range.
#pragma once

#include "scene/field.h"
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

// What a name stands for. Besides its fields, everything has a place in the scene, a file and a part. The
// last two count from 1.
typedef enum { QUANTITY_X, QUANTITY_Y, QUANTITY_Z, QUANTITY_FILE, QUANTITY_PART, QUANTITY_FIELD } Quantity;

extern const char *const quantity_names[QUANTITY_FIELD];
Quantity quantity_named(const char *name);

// One colouring for a whole scene, instead of the meshes' own. Those that lack the field are grey.
typedef struct {
    char name[FIELD_NAME_SIZE]; // empty for none
    bool by_cells;              // where points and cells both have a field of that name
    Colouring scale;            // only its component, ramp and range count
} SceneColouring;

static inline const Field *colouring_find_field(const SceneColouring *colouring, const Field *fields,
                                                size_t count) {
    const Field *field =
        fields_find(fields, count, colouring->name, colouring->by_cells ? FIELD_ON_CELLS : FIELD_ON_POINTS);
    return field && colouring->scale.component < (int)field->components ? field : NULL;
}
