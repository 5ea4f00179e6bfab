#include "formats/common/record_text.h"

#include <assert.h>

enum { LONGEST_QUOTE = 40 };

// PCL writes the float that has the colour's bits, or else the integer.
static double packed_colour(const Column *column, double value) {
    float real = (float)value;
    if (column->type == SCALAR_FLOAT32) return SCALAR_AT(uint32_t, &real);
    return fabs(value) <= UINT32_MAX ? (uint32_t)(int64_t)value : 0;
}

// Between blanks a '#' starts a comment, even straight after a number.
static bool number_before_comment(Row *row, Text cell, double *value) {
    bool is_number = text_number(&cell, value);
    if (row->dialect.separator != ' ' || text_peek(&cell) != '#') return false;
    row->rest.at = row->rest.end;
    return is_number;
}

// A record may lack a colour or an intensity, but not a coordinate. A cell without a role may hold anything.
static bool take_unusual_number(Row *row, const Column *column, double *value, RecordFault *fault) {
    Text cell = {row->rest.end, row->rest.end};
    bool present = row_cell(row, &cell);
    if (present &&
        (cell_number(cell, row->dialect.decimal_mark, value) || number_before_comment(row, cell, value)))
        return true;
    *value = NAN;
    if (column->optional) return true;
    if (present && (column->role == ROLE_NONE || (text_is_empty(cell) && column->role > ROLE_Z))) return true;
    *fault = (RecordFault){column, cell, !present};
    return false;
}

// The slow paths work on a copy, so that the row itself can stay in registers.
static inline bool take_number(Row *row, const Column *column, double *value, RecordFault *fault) {
    if (row_plain_number(row, value)) return true;
    Row copy = *row;
    bool ok = take_unusual_number(&copy, column, value, fault);
    *row = copy;
    return ok;
}

static inline void skip_cells(Row *row, size_t count) {
    Row copy = *row;
    for (Text skipped; count > 0 && row_cell(&copy, &skipped);) count--;
    *row = copy;
}

bool record_parse(const RecordLayout *layout, Text line, size_t index, RecordBatch *batch, size_t slot,
                  RecordFault *fault) {
    assert(layout->encoding == ENCODING_TEXT && !layout->has_lists && slot < BATCH_RECORDS);
    Row row = {line, layout->dialect, false};
    size_t cell = 0;
    for (const Column *column = layout->columns, *end = column + layout->needed_count; column < end;
         column++) {
        if (column->role == ROLE_NONE && column->optional && !column->field) continue;
        assert(cell <= column->offset);
        if (cell < column->offset) skip_cells(&row, column->offset - cell);
        cell = column->offset;
        // A role takes the first component, and only a field takes the others.
        for (uint32_t component = 0;;) {
            double value;
            if (!take_number(&row, column, &value, fault)) return false;
            cell++;
            if (component == 0)
                batch->values[column->role][slot] =
                    column->role == ROLE_PACKED_COLOUR ? packed_colour(column, value) : value;
            if (!column->field) break;
            column_store(column, index, 1, component, &(double){value});
            if (++component == column->components) break;
        }
    }
    return true;
}

static int quoted_length(Text text) {
    return text_length(text) < LONGEST_QUOTE ? (int)text_length(text) : LONGEST_QUOTE;
}

bool record_report(const RecordLayout *layout, const RecordFault *fault, const InputFile *input,
                   Error *error) {
    static const char *const meanings[ROLE_COUNT] = {[ROLE_X] = "x",
                                                     [ROLE_Y] = "y",
                                                     [ROLE_Z] = "z",
                                                     [ROLE_NORMAL_X] = "the normal's x",
                                                     [ROLE_NORMAL_Y] = "the normal's y",
                                                     [ROLE_NORMAL_Z] = "the normal's z",
                                                     [ROLE_RED] = "red",
                                                     [ROLE_GREEN] = "green",
                                                     [ROLE_BLUE] = "blue",
                                                     [ROLE_PACKED_COLOUR] = "colour",
                                                     [ROLE_INTENSITY] = "intensity"};
    const char *meaning = meanings[fault->column->role];
    Text name = meaning ? text_from_string(meaning) : fault->column->name, cell = fault->cell;
    size_t column = fault->column->offset + 1;
    if (text_is_empty(cell))
        return text_error(input, cell.at, error, "expected %.*s in column %zu, found %s", quoted_length(name),
                          name.at, column, fault->missing ? "the end of the line" : "an empty cell");
    double ignored;
    const char *form = !cell_number(cell, 0, &ignored)       ? ""
                       : layout->dialect.decimal_mark == ',' ? " with a decimal comma like the others"
                                                             : " with a decimal point like the others";
    return text_error(input, cell.at, error, "expected a number%s for %.*s in column %zu, found '%.*s'", form,
                      quoted_length(name), name.at, column, quoted_length(cell), cell.at);
}
