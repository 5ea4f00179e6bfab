// Geometry as readers deliver it: one kind of primitive in one material.
#pragma once

#include "base/vec.h"
#include "scene/colour.h"
#include "scene/colouring.h"
#include "scene/field.h"
#include "scene/paged.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// The value is the number of corners.
typedef enum { PRIMITIVE_POINTS = 1, PRIMITIVE_LINES = 2, PRIMITIVE_TRIANGLES = 3 } PrimitiveKind;

enum { MESH_UV_SETS = 2 };

// Indices are 32 bits wide, and so is a count of corners.
#define MESH_MAX_VERTICES ((size_t)UINT32_MAX - 1)
#define MESH_MAX_PRIMITIVES (MESH_MAX_VERTICES / 3)

// The mesh owns its arrays, and all but `positions` are optional. Primitives with a corner that is not
// finite are allowed, and are not drawn.
typedef struct {
    PrimitiveKind kind;
    uint32_t material; // index into the scene's materials
    uint32_t file;     // which of the files that were opened together it is from
    size_t vertex_count, primitive_count;

    // For each vertex.
    float *positions;         // x y z, near the origin: a large offset belongs in the instance's transform
    float *normals;           // x y z of any length. Those missing, zero or NaN are worked out from the faces
    float *uvs[MESH_UV_SETS]; // u v, with (0, 0) at the image's top left corner
    Pixel *colours;           // multiply the material's

    // For each primitive.
    uint32_t *indices;     // `kind` each, below vertex_count, anticlockwise from the front. NULL: 0, 1, 2...
    Pixel *face_colours;   // instead of `colours`
    uint8_t *hidden_edges; // bit i: the edge from corner i to the next is a diagonal of a larger polygon

    Field *fields; // each has a value for each vertex, or for each primitive
    size_t field_count;
    Colouring colouring; // what to show unless the user chooses; it stands in for `colours`

    // Of the finite vertices that primitives use, in the mesh's own coordinates. A reader that narrows
    // doubles sets it from them; if left zeroed, scene_add_mesh() works it out.
    Bounds bounds;

    // If this is set, the primitives lie in pages. The mesh has none of its own, and its vertices and the
    // values of its fields are only a sample. Its bounds and the fields' ranges are those of the whole.
    Paged *paged;

    struct CellMesh *volume; // a reference to the solid cells whose surface this is, or NULL
    struct Splats *splats;   // a reference to the Gaussians whose centres these points are, or NULL
    size_t cell_count;       // of the simulation that it shows

    bool faceted; // the file asks for flat faces, so no normals are smoothed over them
    // Every z has been multiplied by this for show, as --vertical-scale does; 0 if not. Figures undo it.
    double exaggeration;

    bool deforms;      // an animator rewrites positions, bounds, and any normals and colours; never the rest
    uint32_t revision; // the animator adds one each time that it does
} Mesh;

static inline uint64_t mesh_count_primitives(const Mesh *mesh) {
    return mesh->paged ? mesh->paged->primitive_count : mesh->primitive_count;
}

static inline uint32_t mesh_corner(const Mesh *mesh, size_t primitive, int corner) {
    size_t at = primitive * mesh->kind + (size_t)corner;
    return mesh->indices ? mesh->indices[at] : (uint32_t)at;
}

// An instance's transform, changed so that it takes the mesh to its true heights.
static inline Affine mesh_true_transform(const Mesh *mesh, const Affine *transform) {
    Affine undone = *transform;
    for (int row = 0; mesh->exaggeration != 0 && row < 3; row++) undone.m[row][2] /= mesh->exaggeration;
    return undone;
}

// How many values, of `components` numbers each, a field of this mesh has.
static inline size_t mesh_field_length(const Mesh *mesh, FieldDomain domain) {
    return domain == FIELD_ON_POINTS ? mesh->vertex_count : mesh->primitive_count;
}

// Appends a field and takes over its values, even when out of memory, which returns false.
bool mesh_add_field(Mesh *mesh, Field *field);
// NULL if there is none. A name may stand both on points and on cells, and then `preferred` decides.
const Field *mesh_find_field(const Mesh *mesh, const char *name, FieldDomain preferred);

// Gives an empty mesh room for `count` points with the normals, colours and fields that `like` has. It takes
// the fields' ranges too. Release it even after a failure, which is a lack of memory.
bool mesh_allocate_like(Mesh *mesh, const Mesh *like, size_t count);

// Frees the arrays, the fields among them, and sets them to NULL. The counts and the bounds stay.
void mesh_release(Mesh *mesh);
