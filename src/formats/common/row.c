#include "formats/common/row.h"

#include <string.h>

enum { LONGEST_NUMBER = 96 };

static bool separates(char c, char separator) { return c == separator || (separator == ' ' && c == '\t'); }

bool row_cell(Row *row, Text *cell) {
    char separator = row->dialect.separator;
    row_skip_padding(row);
    if (row->ended || (separator == ' ' && text_is_empty(row->rest))) return false;
    const char *at = row->rest.at;
    bool quoted = text_peek(&row->rest) == '"';
    for (bool inside = false; at < row->rest.end && (inside || !separates(*at, separator)); at++)
        inside ^= quoted && *at == '"';
    *cell = text_trim((Text){row->rest.at, at});
    if (quoted && text_length(*cell) >= 2 && cell->end[-1] == '"')
        *cell = text_trim((Text){cell->at + 1, cell->end - 1});
    row->ended = at == row->rest.end;
    row->rest.at = at + !row->ended;
    return true;
}

char cell_decimal_mark(Text cell) {
    for (const char *at = cell.end; at > cell.at; at--)
        if (at[-1] == '.' || at[-1] == ',') return at[-1];
    return 0;
}

static bool take(Text *text, const char *prefix) {
    size_t length = strlen(prefix);
    if (text_length(*text) < length || memcmp(text->at, prefix, length) != 0) return false;
    text->at += length;
    return true;
}

// The last two are the no-break space and the narrow one.
static bool take_thousands_mark(Text *text) {
    return take(text, ".") || take(text, ",") || take(text, "\xc2\xa0") || take(text, "\xe2\x80\xaf");
}

static bool starts_with_three_digits(Text text) {
    uint64_t ignored = 0;
    return number_digits(text.at, text.end, &ignored) - text.at == 3;
}

bool cell_number(Text cell, char decimal_mark, double *value) {
    static const char minus[] = "\xe2\x88\x92";
    char mark = cell_decimal_mark(cell), plain[LONGEST_NUMBER];
    if (text_length(cell) > LONGEST_NUMBER || (mark && decimal_mark && mark != decimal_mark)) return false;
    size_t length = 0;
    while (!text_is_empty(cell)) {
        char c = *cell.at;
        bool is_plain = is_digit(c) || c == mark;
        if (!is_plain && take(&cell, minus)) {
            plain[length++] = '-';
        } else if (!is_plain && take_thousands_mark(&cell)) {
            if (length == 0 || !is_digit(plain[length - 1]) || !starts_with_three_digits(cell)) return false;
        } else {
            plain[length++] = *cell.at++;
        }
    }
    // A comma with nothing after it is a separator of some other dialect.
    if (length == 0 || plain[length - 1] == ',') return false;
    Text number = {plain, plain + length};
    return number_scan(&number, ',', value) && text_is_empty(number);
}

bool line_is_filler(Text line, Dialect dialect) {
    if (is_digit(text_peek(&line)) || text_peek(&line) == '-') return false;
    Row row = {line, dialect, false};
    for (Text cell; row_cell(&row, &cell);) {
        if (text_is_empty(cell)) continue;
        if (text_is(cell, "total")) return true;
        bool is_error =
            text_is(cell, "#n/a") || cell.end[-1] == '!' || cell.end[-1] == '?'; // of a spreadsheet
        if (*cell.at == '#' && is_error && !memchr(cell.at, ' ', text_length(cell))) return false;
        return take(&cell, "//") || take(&cell, "```") || (cell.at == text_trim(line).at && take(&cell, "#"));
    }
    return true;
}

bool line_is_count(Text line, int64_t *count) {
    text_skip_blanks(&line);
    if (!is_digit(text_peek(&line)) || !number_scan_integer(&line, count)) return false;
    while (is_blank(text_peek(&line)) || text_peek(&line) == ',' || text_peek(&line) == ';') line.at++;
    return text_is_empty(line);
}
