// Telling which column of a table holds what.
#pragma once

#include "formats/common/cloud_text.h"

// Columns past this are never read.
enum { COLUMNS_MAX = 64 };

// Bit i is set for column i.
typedef uint64_t ColumnSet;

// Starts zeroed.
typedef struct {
    Role roles[COLUMNS_MAX];
    Text names[COLUMNS_MAX];
    char numbered_names[COLUMNS_MAX][sizeof "column_64"]; // for those that the file does not name
} ColumnPlan;

// Assigns the columns by their names, if `line` names x, y and z. It then becomes the cloud's header.
bool columns_from_header(ColumnPlan *plan, TextCloud *cloud, Text line, ColumnSet numeric, size_t cell_count);

// Assigns them by their order and their values. The cloud's rows and dialect must be set.
void columns_from_values(ColumnPlan *plan, const TextCloud *cloud, ColumnSet numeric, Scene *scene);

// Adds the columns that have a role or hold numbers. The layout borrows names from the plan.
bool columns_add(ColumnPlan *plan, ColumnSet numeric, RecordLayout *layout, Error *error);
