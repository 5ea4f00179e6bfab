// Reading the blocks of one element into the table's polygon mesh, whose arrays say what is wanted.
#pragma once

#include "formats/ply/table.h"

typedef struct {
    const Table *table;
    const Element *element;
    size_t material_count;
    atomic_bool has_colours, has_byte_colours; // what the records turned out to hold
} RecordsJob;

// A task on a RecordsJob.
bool records_read_block(void *context, size_t index, int worker, Error *error);

// Looks at the first vertices.
Vec3 records_choose_origin(const Table *table, const Element *vertices);
