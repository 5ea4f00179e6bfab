// What the legacy and the XML readers both fill: one piece of a simulation.
#pragma once

#include "base/error.h"
#include "base/vec.h"
#include "formats/reader.h"
#include "formats/vtk/array.h"
#include "scene/cells.h"
#include "scene/field.h"
#include "scene/scene.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define VTK_MAX_COUNT ((size_t)INT32_MAX) // of points, and of cells

// Each function that is given an array takes over its values, even when it fails.
typedef struct {
    const InputFile *input;
    Scene *scene; // for warnings
    CellMesh *cells;
    Vec3 origin;                    // of the positions
    bool has_origin;                // beforehand, if it is to be joined to another piece
    Bounds exact;                   // around them
    char shown[2][FIELD_NAME_SIZE]; // the scalars that the file marks as active, for each domain
} Dataset;

bool dataset_begin(Dataset *dataset, const InputFile *input, Scene *scene, Error *error);

bool dataset_set_points(Dataset *dataset, VtkArray *points, Error *error);
// Makes it a structured grid, with so many points along each axis.
bool dataset_set_sides(Dataset *dataset, const double sides[3], Error *error);
// For such a grid, instead of points: their places along each axis, or even steps from `first`.
bool dataset_set_axis(Dataset *dataset, int axis, VtkArray *places, Error *error);
bool dataset_set_lattice(Dataset *dataset, const Affine *from_indices, const double first[3], Error *error);

// Appends cells of one type, or of CELL_EMPTY until the types are set. `ends` has the end of each one's
// nodes, from its number `first` on.
bool dataset_add_cells(Dataset *dataset, VtkArray *ends, size_t first, VtkArray *nodes, uint8_t type,
                       Error *error);
bool dataset_set_types(Dataset *dataset, VtkArray *types, Error *error);

// Call this for each field, since it notes what there is.
bool dataset_wants_field(const Dataset *dataset, const char *name, FieldDomain domain, size_t components);
bool dataset_add_field(Dataset *dataset, const char *name, FieldDomain domain, size_t components,
                       VtkArray *values, Error *error);

// Checks every cell, and empties those that are ghosts or hidden.
bool dataset_check(Dataset *dataset, Error *error);
// Joins pieces that have been checked into the first, and makes their common points one.
bool datasets_join(Dataset *pieces, size_t count, Error *error);
// As one part.
bool dataset_show(Dataset *dataset, Error *error);
