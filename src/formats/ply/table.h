// PLY and OFF are both tables: a header declares elements, each a count of records with the same properties.
// ply.c and off.c read the headers, and the rest of this folder reads the records of either.
#pragma once

#include "base/scalar.h"
#include "formats/common/polygon_mesh.h"
#include "formats/common/text.h"

enum { TABLE_MAX_ELEMENTS = 256, TABLE_MAX_PROPERTIES = 4096 };

// What a property means to us.
typedef enum {
    ROLE_NONE,
    ROLE_X,
    ROLE_Y,
    ROLE_Z,
    ROLE_NORMAL_X,
    ROLE_NORMAL_Y,
    ROLE_NORMAL_Z,
    ROLE_RED,
    ROLE_GREEN,
    ROLE_BLUE,
    ROLE_U,
    ROLE_V,
    ROLE_INTENSITY,
    ROLE_EDGE_FROM,
    ROLE_EDGE_TO,
    ROLE_TEXTURE,
    ROLE_CORNERS,    // a list
    ROLE_CORNER_UVS, // a list
    ROLE_COUNT
} Role;

typedef struct {
    ScalarType type;
    bool is_list;
    ScalarType length_type; // of a list
    Role role;
    bool optional; // a line may end before it
} Property;

typedef enum {
    ELEMENT_OTHER,
    ELEMENT_VERTICES,
    ELEMENT_FACES,
    ELEMENT_STRIPS,
    ELEMENT_EDGES,
    ELEMENT_KINDS
} ElementKind;

// A run of records for one task.
typedef struct {
    Text bytes;
    size_t first, count;
    size_t first_triangle, triangle_count; // among those of all elements
    Bounds exact;
} Block;

typedef struct {
    ElementKind kind; // no two are of one kind, other than ELEMENT_OTHER
    Text name;
    size_t count;
    Property *properties;
    size_t property_count, property_capacity;
    uint32_t roles;                    // bit r: some property has role r
    double colour_scale, colour_shift; // to values from 0 to 1
    bool colour_scale_is_guess;        // floats run to 1, unless one of them shows that they run to 255

    Block *blocks;
    size_t block_count, block_capacity;
    size_t stride;                      // binary: bytes in each record, if they are all alike; otherwise 0
    bool has_polygons, has_short_faces; // faces of more than three corners, and of fewer
} Element;

typedef enum { ENCODING_TEXT, ENCODING_LITTLE_ENDIAN, ENCODING_BIG_ENDIAN } Encoding;

typedef struct {
    const InputFile *input;
    Encoding encoding;
    Text body;
    Element *elements;
    size_t element_count, element_capacity;
    size_t triangle_count;
    PolygonMesh polygons;
} Table;

static inline bool element_has(const Element *element, Role first, Role last) {
    uint32_t wanted = (2U << last) - (1U << first);
    return (element->roles & wanted) == wanted;
}

// For the headers. A property goes to the last element, and loses its role if another there has it.
bool table_add_element(Table *table, ElementKind kind, Text name, size_t count, Error *error);
bool table_add_property(Table *table, Property property, Error *error);
// NULL if there is none, or it has no records.
Element *table_find(const Table *table, ElementKind kind);

// Reads the body into the scene, which has a material for each of the file's textures.
bool table_read(Table *table, Scene *scene, Error *error);
void table_release(Table *table);

// Finds each element's blocks and checks that the file holds them, before anything large is allocated.
bool table_locate(Table *table, Scene *scene, Error *error);
