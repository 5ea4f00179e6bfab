// Telling which column of a table holds what.
#pragma once

#include "formats/points/table.h"

// Columns past this are never read.
enum { COLUMNS_MAX = 64 };

// Bit i is set for column i.
typedef uint64_t ColumnSet;

// Assigns the columns by their names, if `line` names x, y and z.
bool columns_from_header(PointTable *table, Text line, ColumnSet numeric, size_t cell_count);

// Assigns them by their order and their values. The table's rows and dialect must be set.
void columns_from_values(PointTable *table, ColumnSet numeric, Scene *scene);
