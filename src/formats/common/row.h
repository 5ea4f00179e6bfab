// The cells of one line of a table, as programs and spreadsheets write them.
#pragma once

#include "formats/common/number.h"

typedef struct {
    char separator;    // ' ' stands for any run of spaces and tabs
    char decimal_mark; // 0 if either will do
} Dialect;

typedef struct {
    Text rest;
    Dialect dialect;
    bool ended;
} Row;

static inline void row_skip_padding(Row *row) {
    char separator = row->dialect.separator;
    const char *at = row->rest.at;
    while (at < row->rest.end && (*at == ' ' || (*at == '\t' && separator != '\t'))) at++;
    row->rest.at = at;
}

// Takes the next cell, without the quotes and blanks around it. False if the row has no more.
bool row_cell(Row *row, Text *cell);

// Understands thousands marks where they cannot be decimal marks, and a typeset minus sign.
bool cell_number(Text cell, char decimal_mark, double *value);
// The last point or comma in it, or 0.
char cell_decimal_mark(Text cell);

// Takes the next cell if it is a plain number, which is far quicker. Otherwise the row does not move on.
static inline bool row_plain_number(Row *row, double *value) {
    row_skip_padding(row);
    Text rest = row->rest;
    char separator = row->dialect.separator;
    if (row->dialect.decimal_mark == ',' || !number_scan(&rest, '.', value)) return false;
    if (rest.at == rest.end)
        row->ended = true;
    else if (*rest.at == separator || (*rest.at == '\t' && separator == ' '))
        rest.at++;
    else
        return false;
    row->rest.at = rest.at;
    return true;
}

// Whether the line holds no point and no mistake: it is empty, only separators, a comment or a sum.
bool line_is_filler(Text line, Dialect dialect);
// Whether it is one whole number, such as PTS files put before each scan.
bool line_is_count(Text line, int64_t *count);
