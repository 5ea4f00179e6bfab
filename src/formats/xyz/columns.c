#include "formats/xyz/columns.h"

#include "formats/common/column_names.h"

#include <stdio.h>
#include <string.h>

// Between blanks, "# x [m] y [m] z [m]" has more words than columns.
static bool is_decoration(Text word) {
    return text_is_empty(word) || *word.at == '[' || *word.at == '(' || text_is(word, "#") ||
           text_is(word, "//");
}

bool columns_from_header(ColumnPlan *plan, TextCloud *cloud, Text line, const ColumnSet *numeric,
                         size_t cell_count) {
    size_t columns[ROLE_COUNT] = {0}, count = 0;
    Text names[COLUMNS_MAX] = {{0}};
    RoleSet roles = 0, axes = roles_from(ROLE_X, ROLE_Z);
    bool by_blanks = cloud->layout->dialect.separator == ' ';
    Row row = {line, cloud->layout->dialect, false};
    for (Text name; row_cell(&row, &name);) {
        if (by_blanks && is_decoration(name)) continue;
        size_t column = count++;
        Role role = role_named(name);
        plan->names_axis_too_late |= column >= COLUMNS_MAX && axes >> role & 1;
        if (column >= COLUMNS_MAX) continue;
        if (column == 0 && (text_take(&name, "//") || text_take(&name, "#"))) name = text_trim(name);
        names[column] = name;
        if (role == ROLE_NONE || role == ROLE_PACKED_COLOUR) continue;
        // A coordinate that is never a number is a mistake to report, unless another column stands for it.
        if (!column_set_has(numeric, column) && (role > ROLE_Z || roles >> role & 1)) continue;
        bool is_axis_letter = text_is(name, "x") || text_is(name, "y") || text_is(name, "z");
        bool taken = roles >> role & 1 && column_set_has(numeric, columns[role]);
        if (taken && !is_axis_letter) continue; // "z" outranks "height"
        columns[role] = column;
        roles |= 1U << role;
    }
    if ((roles & axes) != axes || (by_blanks && count != cell_count)) return false;
    for (Role role = ROLE_X; role < ROLE_COUNT; role++)
        if (roles >> role & 1) plan->roles[columns[role]] = role;
    memcpy(plan->names, names, sizeof names);
    cloud->header = line;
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
        if (row > 0 && row < SAMPLED_FIRST_ROWS) {
            traits[i].counts_up &= value == row_above[i] + 1;
            traits[i].rises &= value > row_above[i];
        }
        double length = i + 2 < count ? vec3_length((Vec3){value, values[i + 1], values[i + 2]}) : 2;
        traits[i].starts_unit_vector &= !(fabs(length - 1) > 0.02) || length == 0;
    }
}

static size_t study(const TextCloud *cloud, const ColumnSet *numeric, Traits *traits, size_t *row_count) {
    size_t count = 0;
    for (size_t column = 0; column < COLUMNS_MAX; column++)
        if (column_set_has(numeric, column))
            traits[count++] = (Traits){column, INFINITY, -INFINITY, true, true, true, true, false};
    Text rows[SAMPLED_ROWS];
    double values[COLUMNS_MAX] = {0}, row_above[COLUMNS_MAX] = {0};
    *row_count = cloud_sample_rows(cloud, rows);
    for (size_t i = 0; i < *row_count; i++) {
        Row row = {rows[i], cloud->layout->dialect, false};

        for (size_t column = 0, found = 0; found < count; column++) {
            Text cell;
            bool present = row_cell(&row, &cell);
            if (column != traits[found].index) continue;
            if (!present || !cell_number(cell, cloud->layout->dialect.decimal_mark, &values[found]))
                values[found] = NAN;
            found++;
        }
        study_row(traits, count, values, i, row_above);
        memcpy(row_above, values, count * sizeof *values);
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

static void take_triple(ColumnPlan *plan, Traits *traits, Role first) {
    for (Role i = 0; i < 3; i++) {
        plan->roles[traits[i].index] = first + i;
        traits[i].taken = true;
    }
}

// With four to choose from, the habit of PTS is an intensity and then the colour; an opaque alpha tells
// otherwise.
static void take_colour(ColumnPlan *plan, bool is_pts, Traits *t, size_t count) {
    for (size_t i = 0; i + 3 <= count; i++) {
        if (!starts_colour(t + i)) continue;
        bool has_fourth = i == 0 && count >= 4 && starts_colour(t + 1);
        bool is_alpha = has_fourth && t[3].low == t[3].high && (t[3].high == 255 || t[3].high == 1);
        bool after_intensity = has_fourth && (count == 4 || t[4].taken) && (is_pts || !is_alpha);
        take_triple(plan, t + i + after_intensity, ROLE_RED);
        return;
    }
}

// Surveyors' point numbers have gaps, and then it takes a fourth column that looks like a coordinate.
static bool numbers_the_rows(const Traits *t) {
    bool fourth_is_coordinate = !t[3].whole && (t[3].high > 1 || t[3].low < -1);
    return t[0].whole && !t[1].whole && !t[2].whole &&
           (t[0].counts_up || (t[0].rises && fourth_is_coordinate));
}

void columns_from_values(ColumnPlan *plan, const TextCloud *cloud, const ColumnSet *numeric, Scene *scene) {
    Traits traits[COLUMNS_MAX] = {0}, *t = traits;
    size_t row_count, count = study(cloud, numeric, traits, &row_count);
    if (count >= 4 && row_count >= 4 && numbers_the_rows(t) && !cloud->more_counts) {
        scene_warn(scene,
                   "column %zu counts the rows, so the next three are taken as x, y and z; a header can say "
                   "otherwise",
                   t[0].index + 1);
        t++, count--;
    }
    // Labels or units may stand between the coordinates, but one odd column among them is a coordinate gone
    // wrong.
    if (t[1].index - t[0].index != t[2].index - t[1].index) {
        for (Role axis = 0; axis < 3; axis++) plan->roles[t->index + axis] = ROLE_X + axis;
        return;
    }
    take_triple(plan, t, ROLE_X);
    t += 3, count -= 3;
    for (size_t i = 0; i + 3 <= count; i++) {
        size_t at = i == 0 ? 0 : count - 2 - i; // first, or else as late as possible
        if (!starts_normal(t + at)) continue;
        take_triple(plan, t + at, ROLE_NORMAL_X);
        break;
    }
    take_colour(plan, cloud->more_counts, t, count);
    if (count > 0 && !t->taken) plan->roles[t->index] = ROLE_INTENSITY;
}

static Text name_of(ColumnPlan *plan, size_t index) {
    if (!text_is_empty(plan->names[index])) return plan->names[index];
    if (plan->roles[index] == ROLE_INTENSITY) return text_from_string("intensity");
    snprintf(plan->numbered_names[index], sizeof plan->numbered_names[index], "column_%zu", index + 1);
    return text_from_string(plan->numbered_names[index]);
}

bool columns_add(ColumnPlan *plan, const ColumnSet *numeric, RecordLayout *layout, Error *error) {
    for (size_t i = 0; i < COLUMNS_MAX; i++) {
        Role role = plan->roles[i];
        if (role == ROLE_NONE && !column_set_has(numeric, i)) continue;
        // No scanner measures intensity to seven digits, but any other column may be a time or a coordinate.
        Column column = {.name = name_of(plan, i),
                         .role = role,
                         .type = role == ROLE_INTENSITY ? SCALAR_FLOAT32 : SCALAR_FLOAT64,
                         .offset = i,
                         .optional = role == ROLE_NONE};
        if (!layout_add(layout, column, error)) return false;
    }
    return true;
}
