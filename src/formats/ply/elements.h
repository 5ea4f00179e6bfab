// In both PLY and OFF a header declares elements, each a count of records with the same properties.
// ply.c and off.c read the headers, and the rest of this folder reads the records of either.
#pragma once

#include "formats/common/polygon_mesh.h"
#include "formats/common/vertices.h"

enum { PLY_MAX_ELEMENTS = 256, PLY_MAX_PROPERTIES = 4096 };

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
    VertexTally tally;                     // once it is read
    bool has_colours;                      // likewise
} Block;

typedef struct {
    ElementKind kind; // no two are of one kind, other than ELEMENT_OTHER
    Text name;
    size_t count;
    RecordLayout layout; // a column for each property
    ColourScale colour;
    bool colour_scale_is_guess; // floats run to 1, unless one of them shows that they run to 255

    Block *blocks;
    size_t block_count, block_capacity;
    size_t stride;                      // binary: bytes in each record, if they are all alike; otherwise 0
    bool has_polygons, has_short_faces; // faces of more than three corners, and of fewer
} Element;

typedef struct {
    const InputFile *input;
    Encoding encoding;
    Text body;
    Element *elements;
    size_t element_count, element_capacity;
    size_t triangle_count;
    PolygonMesh polygons;
} PlyFile;

// For the headers. A property goes to the last element, and loses its role if another there has it.
bool ply_add_element(PlyFile *file, ElementKind kind, Text name, size_t count, Error *error);
bool ply_add_property(PlyFile *file, Column property, Error *error);
// NULL if there is none, or it has no records.
Element *ply_find(const PlyFile *file, ElementKind kind);

// Reads the body into the scene, which has a material for each of the file's textures.
bool ply_read(PlyFile *file, Scene *scene, Error *error);
void ply_release(PlyFile *file);

// Finds each element's blocks and checks that the file holds them, before anything large is allocated.
bool ply_locate(PlyFile *file, Scene *scene, Error *error);

// A copy of a text file, to free(), with each record on a line of its own. NULL unless the body holds exactly
// the numbers that the header counts.
char *ply_unwrap(const PlyFile *file);
