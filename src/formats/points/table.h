// Points in text, one a line, once it is known which column holds what.
#pragma once

#include "formats/points/point.h"
#include "formats/points/row.h"

typedef struct {
    size_t index;
    PointField field;
} TableColumn;

typedef struct {
    Text rows;
    Dialect dialect;
    TableColumn columns[POINT_FIELD_COUNT]; // those that are read, from left to right
    size_t column_count;
    FieldSet fields;
    Text header;      // skipped wherever it comes again, as in files that were joined
    int64_t declared; // how many points the file says that it has; -1 if it does not
    bool more_counts; // further count lines may add to that
    bool real_colour; // a packed colour is written as the float that has its bits
} PointTable;

// Each field may be assigned once.
void point_table_assign(PointTable *table, size_t column, PointField field);

enum { TABLE_SAMPLES = 256, TABLE_FIRST_SAMPLES = 32 };

// Picks the first rows and then some from all over the table, and returns how many.
size_t point_table_sample(const PointTable *table, Text rows[TABLE_SAMPLES]);

bool point_table_read(const PointTable *table, const InputFile *input, Scene *scene, Error *error);
