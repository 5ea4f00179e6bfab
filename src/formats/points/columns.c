#include "formats/points/columns.h"

#include <string.h>

// Between blanks, "# x [m] y [m] z [m]" has more words than columns.
static bool is_decoration(Text word) {
    return text_is_empty(word) || *word.at == '[' || *word.at == '(' || text_is(word, "#") ||
           text_is(word, "//");
}

bool columns_from_header(PointTable *table, Text line, ColumnSet numeric, size_t cell_count) {
    size_t columns[POINT_FIELD_COUNT] = {0}, count = 0;
    FieldSet fields = 0;
    bool by_blanks = table->dialect.separator == ' ';
    Row row = {line, table->dialect, false};
    for (Text name; row_cell(&row, &name);) {
        if (by_blanks && is_decoration(name)) continue;
        size_t column = count++;
        PointField field = point_field_named(name);
        if (field >= POINT_PACKED_COLOUR || column >= COLUMNS_MAX) continue;
        // A coordinate that is never a number is a mistake to report, unless another column stands for it.
        if (!(numeric >> column & 1) && (field > POINT_Z || fields >> field & 1)) continue;
        bool is_axis_letter = text_is(name, "x") || text_is(name, "y") || text_is(name, "z");
        bool taken = fields >> field & 1 && numeric >> columns[field] & 1;
        if (taken && !is_axis_letter) continue; // "z" outranks "height"
        columns[field] = column;
        fields |= 1U << field;
    }
    if (!fields_have_triple(fields, POINT_X) || (by_blanks && count != cell_count)) return false;
    for (PointField field = 0; field < POINT_FIELD_COUNT; field++)
        if (fields >> field & 1) point_table_assign(table, columns[field], field);
    table->header = line;
    return true;
}

// What holds for a numeric column in every sampled row.
typedef struct {
    size_t index;
    double low, high;
    bool whole;
    bool starts_unit_vector; // with the next two
    bool counts_up, rises;   // in the first rows: by one each time, or by any amount
    bool taken;
} Traits;

static void study_row(Traits *traits, size_t count, const double *values, size_t row,
                      const double *row_above) {
    for (size_t i = 0; i < count; i++) {
        double value = values[i];
        if (isnan(value)) continue;
        traits[i].low = fmin(traits[i].low, value);
        traits[i].high = fmax(traits[i].high, value);
        traits[i].whole &= value == floor(value);
        if (row > 0 && row < TABLE_FIRST_SAMPLES) {
            traits[i].counts_up &= value == row_above[i] + 1;
            traits[i].rises &= value > row_above[i];
        }
        double length = i + 2 < count ? vec3_length((Vec3){value, values[i + 1], values[i + 2]}) : 2;
        traits[i].starts_unit_vector &= !(fabs(length - 1) > 0.02) || length == 0;
    }
}

static size_t study(const PointTable *table, ColumnSet numeric, Traits *traits, size_t *row_count) {
    size_t count = 0;
    for (size_t column = 0; column < COLUMNS_MAX; column++)
        if (numeric >> column & 1)
            traits[count++] = (Traits){column, INFINITY, -INFINITY, true, true, true, true, false};
    Text rows[TABLE_SAMPLES];
    double row_above[COLUMNS_MAX] = {0};
    *row_count = point_table_sample(table, rows);
    for (size_t i = 0; i < *row_count; i++) {
        Row row = {rows[i], table->dialect, false};
        double values[COLUMNS_MAX] = {0};
        for (size_t column = 0, found = 0; found < count; column++) {
            Text cell;
            bool present = row_cell(&row, &cell);
            if (column != traits[found].index) continue;
            if (!present || !cell_number(cell, table->dialect.decimal_mark, &values[found]))
                values[found] = NAN;
            found++;
        }
        study_row(traits, count, values, i, row_above);
        memcpy(row_above, values, sizeof values);
    }
    return count;
}

static bool is_channel(const Traits *column) {
    return !column->taken && column->low >= 0 &&
           (column->high <= 1 || (column->whole && column->high <= 65535));
}

// A fraction beside bytes is an intensity, as is a 16-bit number beside two bytes.
static bool starts_colour(const Traits *t) {
    if (!is_channel(t) || !is_channel(t + 1) || !is_channel(t + 2)) return false;
    double high = fmax(t[0].high, fmax(t[1].high, t[2].high));
    int deep = (t[0].high > 255) + (t[1].high > 255) + (t[2].high > 255);
    return high <= 1 || (t[0].whole && t[1].whole && t[2].whole && (deep == 0 || deep == 3));
}

// Colours of pure red, green and blue are unit vectors too, and so are the normals of a flat floor. Those
// columns are left to the colours unless they go below zero or between whole numbers.
static bool starts_normal(const Traits *t) {
    bool plain = t[0].whole && t[1].whole && t[2].whole && fmin(t[0].low, fmin(t[1].low, t[2].low)) >= 0;
    bool constant = t[0].low == t[0].high && t[1].low == t[1].high && t[2].low == t[2].high;
    bool zero = constant && t[0].high == 0 && t[1].high == 0 && t[2].high == 0;
    return t->starts_unit_vector && !zero && (!plain || constant);
}

static void take_triple(PointTable *table, Traits *traits, PointField first) {
    for (int i = 0; i < 3; i++) {
        point_table_assign(table, traits[i].index, (PointField)(first + i));
        traits[i].taken = true;
    }
}

// With four to choose from, the habit of PTS is an intensity and then the colour; an opaque alpha tells
// otherwise.
static void take_colour(PointTable *table, Traits *t, size_t count) {
    for (size_t i = 0; i + 3 <= count; i++) {
        if (!starts_colour(t + i)) continue;
        bool has_fourth = i == 0 && count >= 4 && starts_colour(t + 1);
        bool is_alpha = has_fourth && t[3].low == t[3].high && (t[3].high == 255 || t[3].high == 1);
        bool after_intensity = has_fourth && (count == 4 || t[4].taken) && (table->more_counts || !is_alpha);
        take_triple(table, t + i + after_intensity, POINT_RED);
        return;
    }
}

// Surveyors' point numbers have gaps, and then it takes a fourth column that looks like a coordinate.
static bool numbers_the_rows(const Traits *t) {
    bool fourth_is_coordinate = !t[3].whole && (t[3].high > 1 || t[3].low < -1);
    return t[0].whole && !t[1].whole && !t[2].whole &&
           (t[0].counts_up || (t[0].rises && fourth_is_coordinate));
}

void columns_from_values(PointTable *table, ColumnSet numeric, Scene *scene) {
    Traits traits[COLUMNS_MAX] = {0}, *t = traits;
    size_t row_count, count = study(table, numeric, traits, &row_count);
    if (count >= 4 && row_count >= 4 && numbers_the_rows(t) && !table->more_counts) {
        scene_warn(scene,
                   "column %zu counts the rows, so the next three are taken as x, y and z; a header can say "
                   "otherwise",
                   t[0].index + 1);
        t++, count--;
    }
    // Labels or units may stand between the coordinates, but one odd column among them is a coordinate gone
    // wrong.
    if (t[1].index - t[0].index != t[2].index - t[1].index) {
        for (size_t axis = 0; axis < 3; axis++) point_table_assign(table, t->index + axis, (PointField)axis);
        return;
    }
    take_triple(table, t, POINT_X);
    t += 3, count -= 3;
    for (size_t i = 0; i + 3 <= count; i++) {
        size_t at = i == 0 ? 0 : count - 2 - i; // first, or else as late as possible
        if (!starts_normal(t + at)) continue;
        take_triple(table, t + at, POINT_NORMAL_X);
        break;
    }
    take_colour(table, t, count);
    if (count > 0 && !t->taken) point_table_assign(table, t->index, POINT_INTENSITY);
}
