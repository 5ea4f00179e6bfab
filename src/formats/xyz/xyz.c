// XYZ, PTS and CSV: columns of numbers that follow no standard. A typical line shows how the file is written,
// and whatever stands above the first line like it is a title, a header or a count.
#include "formats/xyz/columns.h"

#define EXTENSIONS "xyz pts csv tsv xyzn xyzrgb asc"

enum { STUDIED_LINES = 256, LONGEST_LINE = 1 << 16 };

// One line, read in one way.
typedef struct {
    Text line;
    ColumnSet numeric;
    size_t cell_count; // up to the last that is not empty
    int number_count;
    Dialect dialect;
} Pattern;

typedef struct {
    Text lines[STUDIED_LINES];
    size_t line_count, row_count; // the latter hold three numbers or more
    Pattern pattern;
} Opening;

static Pattern pattern_with(Text line, char separator) {
    Pattern pattern = {.line = line, .dialect = {separator, 0}};
    Row row = {line, pattern.dialect, false};
    Text cell;
    for (size_t column = 0; row_cell(&row, &cell); column++) {
        double value;
        if (!text_is_empty(cell)) pattern.cell_count = column + 1;
        if (column >= COLUMNS_MAX || !cell_number(cell, 0, &value)) continue;
        column_set_add(&pattern.numeric, column);
        pattern.number_count++;
    }
    return pattern;
}

// The right separator gives the most numbers: "1,5 2,5 3,5" has three between blanks and two between commas.
static Pattern best_pattern(Text line) {
    Pattern best = {0};
    for (const char *separator = ";\t ,|"; *separator; separator++) {
        Pattern pattern = pattern_with(line, *separator);
        if (pattern.number_count > best.number_count && !line_is_filler(line, pattern.dialect))
            best = pattern;
    }
    return best;
}

static bool is_alike(const Pattern *a, const Pattern *b) {
    return a->dialect.separator == b->dialect.separator &&
           memcmp(&a->numeric, &b->numeric, sizeof a->numeric) == 0;
}

static bool study_opening(Text text, Opening *opening) {
    Pattern patterns[STUDIED_LINES];
    opening->line_count = opening->row_count = 0;
    while (opening->line_count < STUDIED_LINES && !text_is_empty(text)) {
        text_skip_mark(&text);
        Text line = text_line(&text);
        if (text_length(line) > LONGEST_LINE) break;
        if (text_is_empty(text_trim(line))) continue;
        opening->lines[opening->line_count++] = line;
        patterns[opening->row_count] = best_pattern(line);
        opening->row_count += patterns[opening->row_count].number_count >= 3;
    }
    if (opening->row_count == 0) return false;
    // The pattern that most rows have; of equals, the one with more numbers.
    int best_score = 0;
    for (const Pattern *a = patterns; a < patterns + opening->row_count; a++) {
        if (best_score > 0 && is_alike(a, &opening->pattern)) continue;
        int score = a->number_count;
        for (const Pattern *b = patterns; b < patterns + opening->row_count; b++)
            score += is_alike(a, b) ? 2 * COLUMNS_MAX : 0;
        if (score <= best_score) continue;
        best_score = score;
        opening->pattern = *a;
    }
    return true;
}

// Many formats are mostly numbers, and a damaged file of theirs must not pass for points.
static Match probe(const InputFile *input) {
    bool is_own = reader_has_extension(input->path, EXTENSIONS);
    Opening opening;
    if ((!is_own && load_knows_extension(input->path)) || !study_opening(text_sample(input), &opening))
        return MATCH_NO;
    bool has_keyword =
        opening.pattern.dialect.separator == ' ' && !column_set_has(&opening.pattern.numeric, 0);
    return is_own || (!has_keyword && 2 * opening.row_count >= opening.line_count) ? MATCH_POSSIBLE
                                                                                   : MATCH_NO;
}

// A row with one number missing or wrong is still a row, so that its mistake gets reported.
static bool is_row(Text line, const Pattern *typical) {
    if (line_is_filler(line, typical->dialect)) return false;
    Pattern own = pattern_with(line, typical->dialect.separator);
    int shared = 0; // of the typical row's first three numbers
    for (size_t column = 0, found = 0; found < 3 && column < COLUMNS_MAX; column++) {
        if (!column_set_has(&typical->numeric, column)) continue;
        found++;
        shared += column_set_has(&own.numeric, column);
    }
    return shared == 3 || (shared == 2 && (own.cell_count == typical->cell_count || own.cell_count == 2));
}

// The commoner mark in the sampled rows sets the rule. A file that mixed both could mean either by "1,234".
static char find_decimal_mark(const TextCloud *cloud) {
    Text rows[SAMPLED_ROWS];
    int commas = 0, points = 0;
    for (size_t i = 0, count = cloud_sample_rows(cloud, rows); i < count; i++) {
        Row row = {rows[i], cloud->layout->dialect, false};
        for (Text cell; row_cell(&row, &cell);) {
            double value;
            if (!cell_number(cell, 0, &value)) continue;
            commas += cell_decimal_mark(cell) == ',';
            points += cell_decimal_mark(cell) == '.';
        }
    }
    return (char)(commas > points ? ',' : points > 0 ? '.' : 0);
}

// Decimal commas between commas make more numbers than the header has names.
static bool check_width(const TextCloud *cloud, const InputFile *input, const Pattern *typical,
                        Error *error) {
    size_t names = pattern_with(cloud->header, ',').cell_count;
    size_t nameless = names;
    while (nameless < COLUMNS_MAX && !column_set_has(&typical->numeric, nameless)) nameless++;
    if (cloud->layout->dialect.separator != ',' || nameless >= COLUMNS_MAX) return true;
    return text_error(
        input, cloud->header.at, error,
        "the header names %zu columns but rows have %zu; with decimal commas, separate columns by semicolons",
        names, typical->cell_count);
}

// The columns that hold a number in any of the opening's rows.
static ColumnSet ever_numeric(const Opening *opening, size_t first_row, char separator) {
    ColumnSet numeric = {0};
    for (size_t i = first_row; i < opening->line_count; i++) {
        Pattern pattern = pattern_with(opening->lines[i], separator);
        for (size_t word = 0; word < COLUMNS_MAX / 64; word++)
            numeric.bits[word] |= pattern.numeric.bits[word];
    }
    return numeric;
}

static bool find_header(ColumnPlan *plan, TextCloud *cloud, const Opening *opening, size_t first_row,
                        char separator) {
    cloud->layout->dialect.separator = separator;
    ColumnSet numeric = ever_numeric(opening, first_row, separator);
    size_t cell_count = pattern_with(opening->lines[first_row], separator).cell_count;
    for (size_t i = first_row; i-- > 0;)
        if (columns_from_header(plan, cloud, opening->lines[i], &numeric, cell_count)) return true;
    return false;
}

static bool read_xyz(const InputFile *input, Scene *scene, Error *error) {
    Text text = text_of(input);
    Opening opening;
    if (!study_opening(text, &opening))
        return error_set(error, "lines 1 to %d: expected rows of at least three numbers, for x, y and z",
                         STUDIED_LINES);
    const Pattern *typical = &opening.pattern;
    size_t first = 0;
    // The typical line is a row, unless the file is being written.
    while (first + 1 < opening.line_count && !is_row(opening.lines[first], typical)) first++;
    RecordLayout layout = {.encoding = ENCODING_TEXT};
    ColumnPlan plan = {0};
    TextCloud cloud = {.layout = &layout, .rows = {opening.lines[first].at, text.end}, .declared = -1};
    for (size_t i = first > 2 ? first - 2 : 0; i < first; i++) {
        int64_t count;
        if (line_is_count(opening.lines[i], &count)) cloud.declared = count;
    }
    cloud.more_counts = cloud.declared >= 0;

    // Tabs keep empty cells apart only under a header; otherwise they may just be lining the columns up.
    char separator = typical->dialect.separator;
    bool has_header = find_header(&plan, &cloud, &opening, first, separator) ||
                      (separator == '\t' && find_header(&plan, &cloud, &opening, first, ' '));
    layout.dialect.decimal_mark = find_decimal_mark(&cloud);
    if (has_header && !check_width(&cloud, input, typical, error)) return false;
    if (!has_header) {
        Pattern plain = pattern_with(typical->line, layout.dialect.separator);
        if (plain.number_count < 3 || plan.names_axis_too_late)
            return text_error(input, typical->line.at, error, "expected x, y and z in the first %d columns",
                              COLUMNS_MAX);
        columns_from_values(&plan, &cloud, &plain.numeric, scene);
    }
    scene->up = (Vec3){0, 0, 1};
    ColumnSet numeric = ever_numeric(&opening, first, layout.dialect.separator);
    bool ok = columns_add(&plan, &numeric, &layout, error) && cloud_read_text(&cloud, input, scene, error);
    layout_release(&layout);
    return ok;
}

const Reader xyz_reader = {
    {"xyz", "points as text: XYZ, PTS, CSV", EXTENSIONS, "application/vnd.pts"}, probe, read_xyz, NULL};
