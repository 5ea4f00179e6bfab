#include "settings/value.h"

#include "base/decimal.h"
#include "base/memory.h"
#include "formats/common/unit.h"
#include "settings/filter_parse.h"
#include "settings/suggest.h"

#include <stdio.h>
#include <string.h>
#include <strings.h>

// Beyond this, squares of coordinates overflow the floats that the renderer works in.
static const double largest_coordinate = 1e18;

static const char *skip_spaces(const char *text) { return text + strspn(text, " \t\r\n"); }

// Whether the text is this word, apart from letter case and spaces around it.
static bool is_word(const char *text, const char *word) {
    text = skip_spaces(text);
    return strncasecmp(text, word, strlen(word)) == 0 && !*skip_spaces(text + strlen(word));
}

// Reads exactly `count` finite numbers, perhaps in brackets.
static bool read_numbers(const char *text, double *numbers, int count) {
    text = skip_spaces(text);
    char closing = *text == '(' ? ')' : *text == '[' ? ']' : '\0';
    if (closing) text++;
    for (int i = 0; i < count; i++) {
        char *end;
        numbers[i] = decimal_parse(text, &end);
        if (end == text || !isfinite(numbers[i])) return false;
        text = skip_spaces(end);
        if (i == count - 1) break;
        if (*text == ',' || *text == ';') text++;
        if (text == end) return false;
    }
    return *text == closing && (!closing || !*skip_spaces(text + 1));
}

static bool expected(Error *error, const char *what, const char *text) {
    return error_set(error, "expected %s, not '%.80s'", what, text);
}

static bool in_range(const Option *option, double number) {
    return (option->above_low ? number > option->low : number >= option->low) && number <= option->high &&
           (option->type == VALUE_NUMBER || number == floor(number));
}

static bool parse_switch(const char *text, bool *on, Error *error) {
    static const char *const words[] = {"false", "true", "no", "yes", "off", "on", "0", "1"};
    for (size_t i = 0; i < COUNT_OF(words); i++) {
        if (!is_word(text, words[i])) continue;
        *on = i % 2;
        return true;
    }
    return expected(error, "true or false", text);
}

static bool parse_number(const Option *option, const char *text, void *field, Error *error) {
    double number, halves[2];
    if (option->type == VALUE_NUMBER && strchr(text, ',') && read_numbers(text, halves, 2))
        return expected(error, "one number, with a point before its decimals", text);
    if (!read_numbers(text, &number, 1) || !in_range(option, number)) {
        char what[96];
        snprintf(what, sizeof what, "a %snumber %s %.8g %s %.8g",
                 option->type == VALUE_INTEGER ? "whole " : "", option->above_low ? "above" : "from",
                 option->low, option->above_low ? "and up to" : "to", option->high);
        return expected(error, what, text);
    }
    if (option->type == VALUE_INTEGER)
        *(int *)field = (int)number;
    else if (option->size == sizeof(float))
        *(float *)field = (float)number;
    else
        *(double *)field = number;
    return true;
}

static bool parse_choice(const Option *option, const char *text, void *field, Error *error) {
    for (int i = 0; i < option->choice_count; i++) {
        if (!is_word(text, option->choices[i])) continue;
        memcpy(field, &i, sizeof i);
        return true;
    }
    ValueText choices = value_list_choices(option);
    const char *nearest = suggest_nearest(text, option->choices, (size_t)option->choice_count);
    if (!nearest) return expected(error, choices.text, text);
    return error_set(error, "expected %s, not '%.80s'; did you mean %s?", choices.text, text, nearest);
}

static bool parse_size(const Option *option, const char *text, int size[2], Error *error) {
    char list[64];
    snprintf(list, sizeof list, "%s", text);
    char *times = strpbrk(list, "xX*"), *sign = strstr(list, "×");
    if (times) *times = ',';
    if (sign) memset(sign, ' ', strlen("×"));
    double sides[2];
    if (!read_numbers(list, sides, 2))
        return expected(error, "a width and a height, such as 1920,1080", text);
    if (!in_range(option, sides[0]) || !in_range(option, sides[1]))
        return error_set(error, "each side must be a whole number from %g to %g, unlike '%s'", option->low,
                         option->high, text);
    size[0] = (int)sides[0];
    size[1] = (int)sides[1];
    return true;
}

static bool read_coordinates(const char *text, double *numbers, int count) {
    if (!read_numbers(text, numbers, count)) return false;
    for (int i = 0; i < count; i++)
        if (fabs(numbers[i]) > largest_coordinate) return false;
    return true;
}

// Three numbers or, for a direction, also an axis such as "+Y", "z" or "-X".
static bool read_vector(const char *text, bool is_direction, Vec3 *vector) {
    static const char *const axes[] = {"x", "y", "z"};
    double v[3] = {0, 0, 0};
    text = skip_spaces(text);
    const char *letter = text + (*text == '+' || *text == '-');
    for (int axis = 0; axis < 3 && is_direction; axis++)
        if (is_word(letter, axes[axis])) v[axis] = *text == '-' ? -1 : 1;
    if (v[0] + v[1] + v[2] == 0 && !read_coordinates(text, v, 3)) return false;
    *vector = (Vec3){v[0], v[1], v[2]};
    return !is_direction || vec3_length(*vector) > 0;
}

static bool parse_vector(ValueType type, const char *text, Vec3 *field, Error *error) {
    Vec3 v;
    bool valid = read_vector(text, type != VALUE_POINT, &v);
    if (type == VALUE_AXIS) {
        if (!valid || (v.x != 0) + (v.y != 0) + (v.z != 0) != 1)
            return expected(error, "+X, -X, +Y, -Y, +Z or -Z", text);
        v = vec3_normalize(v);
    }
    if (!valid)
        return expected(error, type == VALUE_POINT ? "three numbers, X,Y,Z" : "three numbers, not all zero",
                        text);
    *field = v;
    return true;
}

// "#rrggbb" or "#rgb". The "#" is optional in the long form, as shells take it for a comment.
static bool read_hex_colour(const char *text, Pixel *pixel) {
    text = skip_spaces(text);
    const char *digits = text + (*text == '#');
    size_t count = strspn(digits, "0123456789abcdefABCDEF");
    if (*skip_spaces(digits + count) || (count != 6 && (count != 3 || digits == text))) return false;
    Pixel value = (Pixel)strtoul(digits, NULL, 16);
    *pixel = count == 6 ? value
                        : pixel_from_bytes((value >> 8) * 17, (value >> 4 & 15) * 17, (value & 15) * 17, 0);
    return true;
}

// The commonest names, with the values that CSS gives them.
static const char *colour_name_to_hex(const char *text) {
    static const char *const names[][2] = {{"black", "000000"}, {"white", "ffffff"},   {"gray", "808080"},
                                           {"grey", "808080"},  {"silver", "c0c0c0"},  {"red", "ff0000"},
                                           {"green", "008000"}, {"blue", "0000ff"},    {"yellow", "ffff00"},
                                           {"cyan", "00ffff"},  {"magenta", "ff00ff"}, {"orange", "ffa500"}};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (is_word(text, names[i][0])) return names[i][1];
    return text;
}

static bool parse_colour(const char *text, Colour *colour, Error *error) {
    Pixel pixel;
    if (read_hex_colour(colour_name_to_hex(text), &pixel)) {
        *colour = colour_from_pixel(pixel | pixel_from_bytes(0, 0, 0, 255));
        return true;
    }
    double c[3];
    if (!read_numbers(text, c, 3) || fmin(c[0], fmin(c[1], c[2])) < 0 || fmax(c[0], fmax(c[1], c[2])) > 255)
        return expected(error, "three numbers from 0 to 1, or #rrggbb", text);
    if (fmax(c[0], fmax(c[1], c[2])) > 1)
        return error_set(error, "each part goes from 0 to 1; if '%.80s' is out of 255, write '#%02x%02x%02x'",
                         text, (unsigned)c[0], (unsigned)c[1], (unsigned)c[2]);
    *colour = (Colour){(float)c[0], (float)c[1], (float)c[2], 1};
    return true;
}

static bool parse_plane(const char *text, Section *section, Error *error) {
    double n[4] = {0, 0, 0, 0};
    if (!is_word(text, "none") &&
        (!read_coordinates(text, n, 4) || vec3_length((Vec3){n[0], n[1], n[2]}) == 0))
        return expected(error, "NX,NY,NZ,D, with a normal that is not zero", text);
    *section = (Section){{n[0], n[1], n[2]}, n[3]};
    return true;
}

static bool parse_pair(const Option *option, const char *text, double pair[2], Error *error) {
    double numbers[2];
    if (!read_numbers(text, numbers, 2))
        return error_set(error, "expected two numbers, %s, not '%.80s'", option->placeholder, text);
    memcpy(pair, numbers, sizeof numbers);
    return true;
}

static bool parse_shard(const char *text, int shard[2], Error *error) {
    char plain[64];
    snprintf(plain, sizeof plain, "%s", text);
    if (strchr(plain, '/')) *strchr(plain, '/') = ',';
    double n[2];
    if (!read_numbers(plain, n, 2) || n[0] != floor(n[0]) || n[1] != floor(n[1]) || n[0] < 0 ||
        n[0] >= n[1] || n[1] > 1e9)
        return expected(error, "K/N, with K from 0 to N-1", text);
    shard[0] = (int)n[0], shard[1] = (int)n[1];
    return true;
}

static bool parse_pose(const char *text, double pose[16], Error *error) {
    double n[16] = {[15] = 1};
    bool is_rigid = (read_coordinates(text, n, 12) || read_coordinates(text, n, 16)) &&
                    fabs(n[12]) + fabs(n[13]) + fabs(n[14]) + fabs(n[15] - 1) < 1e-6;
    Vec3 x = {n[0], n[4], n[8]}, y = {n[1], n[5], n[9]}, z = {n[2], n[6], n[10]};
    if (!is_rigid || fabs(vec3_length(x) - 1) + fabs(vec3_length(y) - 1) + fabs(vec3_dot(x, y)) +
                             vec3_distance(vec3_cross(x, y), z) >
                         0.01)
        return expected(error, "the 12 or 16 numbers of a rotation and a shift, row by row", text);
    memcpy(pose, n, sizeof n);
    return true;
}

static bool parse_lens(const char *text, double lens[4], Error *error) {
    double n[4];
    if (!read_numbers(text, n, 4) ||
        !(fmin(n[0], n[1]) > 1e-9 && fmax(n[0], n[1]) < fmin(1e9, 16 * fmin(n[0], n[1])) &&
          fabs(n[2]) + fabs(n[3]) < 1e5))
        return expected(error, "FX,FY,CX,CY in pixels, with positive focal lengths within a factor of 16",
                        text);
    memcpy(lens, n, sizeof n);
    return true;
}

// A box's corners may come in any order.
static bool parse_ends(ValueType type, const char *text, void *field, Error *error) {
    double n[6] = {0};
    bool is_none = is_word(text, "none"), is_read = is_none || read_coordinates(text, n, 6);
    Vec3 ends[2] = {{n[0], n[1], n[2]}, {n[3], n[4], n[5]}};
    if (!is_read || (!is_none && vec3_distance(ends[0], ends[1]) == 0))
        return expected(error, "two different points, X0,Y0,Z0,X1,Y1,Z1", text);
    if (type == VALUE_BOX)
        *(Bounds *)field = bounds_include((Bounds){ends[0], ends[0]}, ends[1]);
    else
        memcpy(field, ends, sizeof ends);
    return true;
}

static bool parse_vertex(const char *text, Polyline *line, Error *error) {
    if (line->count == POLYLINE_MAX_POINTS)
        return error_set(error, "more than %d points", POLYLINE_MAX_POINTS);
    if (!parse_vector(VALUE_POINT, text, &line->points[line->count], error)) return false;
    line->count++;
    return true;
}

static bool parse_glob(const char *text, Globs *globs, Error *error) {
    size_t used = 0;
    FOR_EACH_GLOB(glob, globs) used += strlen(glob) + 1;
    if (!*text) return expected(error, "a part's name or path", text);
    if (used + strlen(text) + 2 > sizeof globs->text)
        return error_set(error, "the patterns are longer than %zu bytes", sizeof globs->text - 2);
    memcpy(globs->text + used, text, strlen(text) + 1);
    return true;
}

static bool parse_unit(const Option *option, const char *text, char *unit, Error *error) {
    const char *symbol = unit_symbol(unit_metres(skip_spaces(text)));
    if (!symbol) return expected(error, "um, mm, cm, dm, m, km, in, ft, yd or mi", text);
    snprintf(unit, option->size, "%s", symbol);
    return true;
}

bool value_parse(const Option *option, const char *text, void *field, Error *error) {
    if (option_is_repeated(option) && is_word(text, "none")) {
        memset(field, 0, option->size);
        return true;
    }
    switch (option->type) {
    case VALUE_NAME:
        snprintf(field, option->size, "%s", skip_spaces(text));
        return true;
    case VALUE_GLOBS:
        return parse_glob(text, field, error);
    case VALUE_UNIT:
        return parse_unit(option, text, field, error);
    case VALUE_PAIR:
        return parse_pair(option, text, field, error);
    case VALUE_SHARD:
        return parse_shard(text, field, error);
    case VALUE_POSE:
        return parse_pose(text, field, error);
    case VALUE_LENS:
        return parse_lens(text, field, error);
    case VALUE_SEGMENT:
    case VALUE_BOX:
        return parse_ends(option->type, text, field, error);
    case VALUE_FILTER:
        return filter_parse(text, field, error);
    case VALUE_POLYLINE:
        return parse_vertex(text, field, error);
    case VALUE_SWITCH:
        return parse_switch(text, field, error);
    case VALUE_INTEGER:
    case VALUE_NUMBER:
        return parse_number(option, text, field, error);
    case VALUE_CHOICE:
        return parse_choice(option, text, field, error);
    case VALUE_SIZE:
        return parse_size(option, text, field, error);
    case VALUE_POINT:
    case VALUE_DIRECTION:
    case VALUE_AXIS:
        return parse_vector(option->type, text, field, error);
    case VALUE_COLOUR:
        return parse_colour(text, field, error);
    case VALUE_PLANE:
        return parse_plane(text, field, error);
    case VALUE_PATH:
        break;
    }
    if (!*text) return expected(error, "a file's name", text);
    *(const char **)field = text;
    return true;
}
