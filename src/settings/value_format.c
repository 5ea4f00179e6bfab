#include "settings/value.h"

#include <assert.h>
#include <float.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void append(ValueText *list, const char *separator, const char *item) {
    const char *const parts[] = {*list->text ? separator : "", item};
    for (int i = 0; i < 2; i++) strncat(list->text, parts[i], sizeof list->text - 1 - strlen(list->text));
}

static ValueText format_word(const char *word) {
    ValueText value = {""};
    append(&value, "", word);
    return value;
}

static ValueText format_numbers(const double *numbers, int count, bool are_floats) {
    ValueText list = {""};
    for (int i = 0; i < count; i++) {
        char text[32];
        for (int digits = FLT_DIG; digits <= DBL_DECIMAL_DIG; digits++) {
            snprintf(text, sizeof text, "%.*g", digits, numbers[i] == 0 ? 0 : numbers[i]); // never "-0"
            double parsed = strtod(text, NULL);
            if ((are_floats ? (float)parsed : parsed) == numbers[i]) break;
        }
        append(&list, ",", text);
    }
    return list;
}

static ValueText format_axis(const Vec3 *axis) {
    char sign = axis->x + axis->y + axis->z < 0 ? '-' : '+';
    return format_word((char[]){sign, axis->x != 0 ? 'X' : axis->y != 0 ? 'Y' : 'Z', '\0'});
}

static ValueText format_plane(const Section *plane) {
    Vec3 n = plane->normal;
    return vec3_length(n) == 0 ? format_word("none")
                               : format_numbers((double[]){n.x, n.y, n.z, plane->offset}, 4, false);
}

ValueText value_format_point(Vec3 point) {
    return format_numbers((double[]){point.x, point.y, point.z}, 3, false);
}

ValueText value_format_filter(const Filter *filter) {
    ValueText test = format_word(filter->name);
    for (int i = 0; i < filter->range_count; i++) {
        const double *range = filter->ranges[i];
        append(&test,
               i > 0              ? ","
               : filter->excludes ? "!="
                                  : "=",
               isfinite(range[0]) ? format_numbers(range, 1, false).text : "");
        if (range[1] != range[0])
            append(&test, "..", isfinite(range[1]) ? format_numbers(range + 1, 1, false).text : "");
    }
    return test;
}

static ValueText format_ends(Vec3 from, Vec3 to) {
    if (vec3_distance(from, to) == 0) return format_word("none");
    return format_numbers((double[]){from.x, from.y, from.z, to.x, to.y, to.z}, 6, false);
}

ValueText value_format(const Option *option, const void *field) {
    const int *integers = field;
    const Vec3 *vector = field;
    const Colour *colour = field;
    switch (option->type) {
    case VALUE_SWITCH:
        return format_word(*(const bool *)field ? "true" : "false");
    case VALUE_INTEGER:
        return format_numbers((double[]){integers[0]}, 1, false);
    case VALUE_NUMBER:
        return option->size == sizeof(float) ? format_numbers((double[]){*(const float *)field}, 1, true)
                                             : format_numbers(field, 1, false);
    case VALUE_CHOICE:
        return format_word(option->choices[integers[0]]);
    case VALUE_SIZE:
        return format_numbers((double[]){integers[0], integers[1]}, 2, false);
    case VALUE_POINT:
    case VALUE_DIRECTION:
        return value_format_point(*vector);
    case VALUE_PAIR:
        return format_numbers(field, 2, false);
    case VALUE_SHARD:
        return format_numbers((const double[]){((const int *)field)[0], ((const int *)field)[1]}, 2, false);
    case VALUE_POSE:
    case VALUE_LENS:
        return format_numbers(field, (int)(option->size / sizeof(double)), false);
    case VALUE_SEGMENT:
        return format_ends(vector[0], vector[1]);
    case VALUE_BOX:
        return format_ends(((const Bounds *)field)->min, ((const Bounds *)field)->max);
    case VALUE_UNIT:
        return format_word(field);
    case VALUE_GLOBS:
    case VALUE_FILTER:
    case VALUE_POLYLINE:
        return format_word("none");
    case VALUE_AXIS:
        return format_axis(vector);
    case VALUE_COLOUR:
        return format_numbers((double[]){colour->r, colour->g, colour->b}, 3, true);
    case VALUE_PLANE:
        return format_plane(field);
    case VALUE_NAME:
    case VALUE_PATH:
        break;
    }
    assert(!"it is text already");
    return format_word("");
}

ValueText value_list_choices(const Option *option) {
    ValueText list = {""};
    for (int i = 0; i < option->choice_count; i++)
        append(&list, i + 1 < option->choice_count ? ", " : " or ", option->choices[i]);
    return list;
}
