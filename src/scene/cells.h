// The mesh of a simulation: cells of any shape, with fields on them and on their points. What is drawn of it
// is a Mesh of its outer surface, and slices where it is cut.
#pragma once

#include "base/pool.h"
#include "base/vec.h"
#include "scene/field.h"

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// Cells have VTK's numbers for their types, and its order for their nodes. These are the ones that code
// names.
enum {
    CELL_EMPTY,
    CELL_POLY_VERTEX = 2,
    CELL_LINE,
    CELL_POLY_LINE,
    CELL_STRIP = 6,
    CELL_POLYGON,
    CELL_PIXEL,
    CELL_VOXEL = 11,
    CELL_QUADRATIC_POLYGON = 36,
    CELL_POLYHEDRON = 42 // its nodes are a count of faces, and for each face a count and its points
};

// Nodes are numbered in hexadecimal.
typedef struct {
    const char *faces; // the corners of each, with a space after it. NULL for a cell of any size
    const char
        *edges; // the two ends of each edge that has a node in its middle. Those nodes follow the corners
    uint8_t dimension, corner_count;
    uint8_t first_centred, centre_count; // the faces that have a node at their centre. Those nodes come next
    bool is_known, is_simplified;        // the latter has further nodes, which are left out
} CellShape;

const CellShape *cell_shape(uint8_t type);
uint32_t cell_least_nodes(const CellShape *shape);

enum { CELLS_PER_BLOCK = 256 };
#define NO_NODE UINT32_MAX

// Once it is shared it never changes, and whichever thread lets go of the last reference destroys it.
typedef struct CellMesh {
    atomic_size_t references;
    size_t point_count, cell_count;
    size_t sides[3];  // the points along each axis of a structured grid; otherwise 0
    float *positions; // x y z. If this is NULL, a grid's points are `turn` of their places on its axes
    float *axes[3];
    Affine turn;
    uint8_t *types; // a structured grid has them only if some are empty
    uint32_t *starts,
        *nodes; // cell i has the nodes from starts[i] to starts[i + 1]. NULL in a structured grid
    Field *fields;
    size_t field_count;
    Bounds *blocks; // around each run of cells; NULL until it is shared
} CellMesh;

// Empty, with one reference. NULL when out of memory.
CellMesh *cell_mesh_create(void);
// Both accept NULL.
CellMesh *cell_mesh_retain(CellMesh *cells);
void cell_mesh_release(CellMesh *cells);
// These return false when out of memory.
bool cell_mesh_spell_positions(CellMesh *cells);
bool cell_mesh_bound_blocks(CellMesh *cells, Pool *pool);

// Of solid cells, none of which is empty.
static inline bool cell_mesh_is_full_grid(const CellMesh *cells) {
    return !cells->types && cells->sides[0] > 1 && cells->sides[1] > 1 && cells->sides[2] > 1;
}

static inline Vec3 cell_mesh_point(const CellMesh *cells, uint32_t point) {
    if (cells->positions) return vec3_from_floats(cells->positions + 3 * (size_t)point);
    uint32_t columns = (uint32_t)cells->sides[0], rows = (uint32_t)cells->sides[1], row = point / columns;
    return affine_point(&cells->turn, (Vec3){cells->axes[0][point % columns], cells->axes[1][row % rows],
                                             cells->axes[2][row / rows]});
}

// It may point into itself, so it must not be copied.
typedef struct {
    uint8_t type;
    const CellShape *shape;
    const uint32_t *nodes;
    uint32_t count, own[8];
} MeshCell;

void cell_mesh_get(const CellMesh *cells, size_t index, MeshCell *cell);

// Likewise.
typedef struct {
    const uint32_t *ring;   // of points
    uint32_t count, centre; // NO_NODE for none
    uint32_t middles;       // bit i: ring[i] is no corner
    uint32_t own[12];
} CellFace;

// Goes through the faces of a solid or a flat cell, from a `cursor` of 0. The first gives only their corners.
bool cell_next_corners(const MeshCell *cell, uint32_t *cursor, CellFace *face);
bool cell_next_face(const MeshCell *cell, uint32_t *cursor, CellFace *face);
