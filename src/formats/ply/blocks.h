// Reading the blocks of one element into the file's polygon mesh, whose arrays say what is wanted.
#pragma once

#include "formats/ply/elements.h"

typedef struct {
    const PlyFile *file;
    const Element *element;
    VertexArrays vertices; // for vertices
    size_t material_count; // for faces and strips
    uint32_t *records;     // likewise: if not NULL, gets the number of each triangle's record
} BlockJob;

// A task on a BlockJob.
bool ply_read_block(void *context, size_t index, int worker, Error *error);

// Looks at the first vertices, which have no fields yet.
Vec3 ply_choose_origin(const PlyFile *file, const Element *vertices);
