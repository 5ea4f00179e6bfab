// Telling which column of a table holds what.
#pragma once

#include "formats/common/cloud_text.h"

// Columns past this are never read.
enum { COLUMNS_MAX = 1024 };

typedef struct {
    uint64_t bits[COLUMNS_MAX / 64];
} ColumnSet;

static inline bool column_set_has(const ColumnSet *set, size_t column) {
    return set->bits[column / 64] >> column % 64 & 1;
}
static inline void column_set_add(ColumnSet *set, size_t column) {
    set->bits[column / 64] |= (uint64_t)1 << column % 64;
}

// Starts zeroed.
typedef struct {
    Role roles[COLUMNS_MAX];
    Text names[COLUMNS_MAX];
    char numbered_names[COLUMNS_MAX][sizeof "column_1024"]; // for those that the file does not name
    bool names_axis_too_late; // a header has x, y or z past the last column that is read
} ColumnPlan;

// Assigns the columns by their names, if `line` names x, y and z. It then becomes the cloud's header.
bool columns_from_header(ColumnPlan *plan, TextCloud *cloud, Text line, const ColumnSet *numeric,
                         size_t cell_count);

// Assigns them by their order and their values. The cloud's rows and dialect must be set.
void columns_from_values(ColumnPlan *plan, const TextCloud *cloud, const ColumnSet *numeric, Scene *scene);

// Adds the columns that have a role or hold numbers. The layout borrows names from the plan.
bool columns_add(ColumnPlan *plan, const ColumnSet *numeric, RecordLayout *layout, Error *error);
