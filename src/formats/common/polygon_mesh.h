// A model as OBJ, PLY and OFF describe it: one list of vertices for everything, polygons of any size, and
// corners that may have texture coordinates and normals of their own. polygon_mesh_finish() makes meshes of
// it.
#pragma once

#include "formats/reader.h"

#define NO_INDEX UINT32_MAX

typedef enum { CORNER_POSITION, CORNER_UV, CORNER_NORMAL, CORNER_ATTRIBUTES } CornerAttribute;

typedef struct {
    uint32_t index[CORNER_ATTRIBUTES]; // all but the position may be NO_INDEX
} PolygonCorner;

// The primitives of one kind. Every array but the corners' positions is optional.
typedef struct {
    size_t count;
    uint32_t *corners[CORNER_ATTRIBUTES]; // without its own, an attribute follows the position's index
    uint32_t *groups;                     // part * the scene's material_count + material
    uint8_t *hidden_edges;                // needed if any polygon has more than three corners
    Pixel *colours;
    Field *fields; // on cells
    size_t field_count;
} PrimitiveList;

typedef struct {
    size_t counts[CORNER_ATTRIBUTES];
    float *positions, *uvs, *normals;
    Pixel *colours; // for each position
    Field *fields;  // likewise
    size_t field_count;
    Field *intensity; // among them, for a cloud; or NULL
    Vec3 origin;
    Bounds exact; // from origin_narrow(), or zeroed

    bool faceted; // as in Mesh

    PrimitiveList primitives[PRIMITIVE_TRIANGLES + 1]; // by kind
    const char *const *part_names;                     // borrowed; NULL for one part without a name
    size_t part_count;
} PolygonMesh;

// A polygon is written as a fan while its corners arrive, since its vertices may not have been read yet.
// This writes the triangle that the polygon's corner number `place`, from 2 up, completes.
static inline void polygon_mesh_write_fan(const PrimitiveList *triangles, size_t triangle, size_t place,
                                          PolygonCorner first, PolygonCorner previous, PolygonCorner corner) {
    for (int attribute = 0; attribute < CORNER_ATTRIBUTES; attribute++) {
        uint32_t *corners = triangles->corners[attribute];
        if (!corners) continue;
        corners[3 * triangle] = first.index[attribute];
        corners[3 * triangle + 1] = previous.index[attribute];
        corners[3 * triangle + 2] = corner.index[attribute];
    }
    if (!triangles->hidden_edges) return;
    triangles->hidden_edges[triangle] = place > 2;
    if (place > 2) triangles->hidden_edges[triangle - 1] |= 4;
}

// Where `wanted`, allocates an array whose pointer is at `array_address`. Returns false when out of memory.
bool polygon_mesh_allocate(void *array_address, bool wanted, size_t count, size_t size);
// Refuses more than a mesh can index.
bool polygon_mesh_check_counts(const PolygonMesh *polygons, Error *error);

// Cuts anew the fans that do not cover their polygons. polygon_mesh_finish() calls it.
bool polygon_mesh_mend_fans(PolygonMesh *polygons, const InputFile *input, Error *error);

// Adds a mesh for each kind and group, or a point cloud if there are no primitives. The scene must have the
// materials already; it gets a default one if it has none. The caller still releases the polygon mesh.
bool polygon_mesh_finish(PolygonMesh *polygons, const InputFile *input, Scene *scene, Error *error);
void polygon_mesh_release(PolygonMesh *polygons);
