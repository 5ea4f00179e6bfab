// What the XML of a VTK file lists, before any array is decoded.
#pragma once

#include "base/error.h"
#include "base/scalar.h"
#include "base/vec.h"
#include "formats/common/text.h"
#include "formats/reader.h"
#include "formats/vtk/array.h"
#include "formats/vtk/dataset.h"
#include "scene/field.h"
#include "scene/scene.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef enum {
    SECTION_POINT_DATA, // these two are numbered as the domains are
    SECTION_CELL_DATA,
    SECTION_POINTS,
    SECTION_COORDINATES,
    SECTION_CELLS,
    SECTION_VERTS, // these four are in the order of their cells
    SECTION_LINES,
    SECTION_POLYS,
    SECTION_STRIPS,
    SECTION_OTHER
} VtkSection;

typedef struct {
    VtkSection section;
    char name[FIELD_NAME_SIZE];
    ScalarType type; // SCALAR_NONE for text and bits
    uint32_t components;
    enum { ARRAY_ASCII, ARRAY_BASE64, ARRAY_APPENDED } format;
    double offset; // in the appended data
    char *text;
    size_t length, capacity;
} ListedArray;

typedef struct {
    size_t point_count, cell_counts[SECTION_OTHER];
    double extent[6];
    char shown[2][FIELD_NAME_SIZE];
    size_t first_array, array_count;
} ListedPiece;

// A piece of a parallel file, a block, or a step.
typedef struct {
    char *path, *name; // the name may be NULL
    char *folder;      // as in Part
    double time;
} ListedFile;

typedef struct {
    const InputFile *input;
    char type[32];
    VtkEncoding encoding;
    bool is_image;
    Affine lattice;
    Text appended;
    bool is_appended_raw;
    ListedPiece *pieces;
    ListedArray *arrays;
    ListedFile *files;
    size_t piece_count, piece_capacity, array_count, array_capacity, file_count, file_capacity;
} VtkDocument;

// Release it even on failure.
bool vtk_document_read(VtkDocument *document, const InputFile *input, Error *error);
void vtk_document_release(VtkDocument *document);
// Takes `count` numbers. On failure there is nothing to free.
bool vtk_document_decode(const VtkDocument *document, const ListedArray *listed, size_t count,
                         VtkArray *array, Error *error);

// Fills a dataset that has been begun, and checks it.
bool vtk_piece_read(const VtkDocument *document, const ListedPiece *piece, Dataset *dataset, Error *error);
// Files as the parts of one scene or, where their times differ, as the steps of an animation.
bool vtk_collection_read(const InputFile *input, ListedFile *files, size_t count, Scene *scene, Error *error);
