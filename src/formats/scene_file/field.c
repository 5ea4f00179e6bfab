#include "formats/scene_file/field.h"

#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

enum { PHRASE_SIZE = 400 };

typedef struct {
    char text[PHRASE_SIZE];
} Phrase;

static void append(Phrase *phrase, const char *format, ...) PRINTF_LIKE(2);
static void append(Phrase *phrase, const char *format, ...) {
    size_t length = strlen(phrase->text);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(phrase->text + length, sizeof phrase->text - length, format, arguments);
    va_end(arguments);
}

static void append_place(Phrase *phrase, const Field *field) {
    if (!field->parent) return;
    append_place(phrase, field->parent);
    if (field->key)
        append(phrase, "%s%.80s", field->parent->parent ? "." : "", field->key);
    else
        append(phrase, "[%zu]", field->index);
}

static void append_value(Phrase *phrase, const json_t *value) {
    if (!value)
        append(phrase, "nothing");
    else if (json_is_string(value))
        append(phrase, "\"%.80s\"", json_string_value(value));
    else if (json_is_number(value))
        append(phrase, "%.12g", json_number_value(value));
    else if (json_is_array(value))
        append(phrase, "a list of %zu", json_array_size(value));
    else if (json_is_object(value))
        append(phrase, "an object");
    else
        append(phrase, "%s", json_is_null(value) ? "null" : json_is_true(value) ? "true" : "false");
}

Field field_member(const Field *object, const char *key) {
    return (Field){json_object_get(object->value, key), object, key, 0, object->error};
}

Field field_item(const Field *list, size_t index) {
    return (Field){json_array_get(list->value, index), list, NULL, index, list->error};
}

bool field_fail(const Field *field, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(field->error->message, sizeof field->error->message, format, arguments);
    va_end(arguments);
    Phrase place = {""};
    append_place(&place, field);
    return error_prefix(field->error, "%s", field->parent ? place.text : "top level");
}

bool field_expected(const Field *field, const char *format, ...) {
    Phrase expected, found = {""};
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(expected.text, sizeof expected.text, format, arguments);
    va_end(arguments);
    append_value(&found, field->value);
    return field_fail(field, "expected %s, found %s", expected.text, found.text);
}

static bool has_word(const char *words, const char *word) {
    for (size_t length; *words; words += length + (words[length] == ' ')) {
        length = strcspn(words, " ");
        if (strlen(word) == length && memcmp(words, word, length) == 0) return true;
    }
    return false;
}

bool field_is_object(const Field *field, const char *keys) {
    if (!json_is_object(field->value)) return field_expected(field, "an object with keys among: %s", keys);
    const char *key;
    json_t *value;
    json_object_foreach(field->value, key, value) {
        if (!has_word(keys, key) && strcmp(key, "comment") != 0)
            return field_fail(field, "unknown key \"%.80s\"; expected one of: %s comment", key, keys);
    }
    return true;
}

bool field_is_list(const Field *field, size_t low, size_t high, const char *items) {
    size_t size = json_array_size(field->value);
    if (json_is_array(field->value) && size >= low && size <= high) return true;
    return high == SIZE_MAX ? field_expected(field, "a list of %zu or more %s", low, items)
                            : field_expected(field, "a list of %zu to %zu %s", low, high, items);
}

bool field_require(const Field *object, const char *key) {
    return json_object_get(object->value, key) || field_fail(object, "expected the key \"%s\"", key);
}

bool field_exclude(const Field *object, const char *key, const char *other) {
    if (!json_object_get(object->value, key) || !json_object_get(object->value, other)) return true;
    return field_fail(object, "expected \"%s\" or \"%s\", but not both", key, other);
}

static bool to_number(const Field *field, double low, double high, double *number) {
    if (!json_is_number(field->value)) return field_expected(field, "a number");
    *number = json_number_value(field->value);
    return (*number >= low && *number <= high) || field_expected(field, "a number from %g to %g", low, high);
}

bool field_to_vector(const Field *field, Vec3 *vector) {
    if (json_array_size(field->value) != 3) return field_expected(field, "[x, y, z]");
    double *parts[3] = {&vector->x, &vector->y, &vector->z};
    for (size_t axis = 0; axis < 3; axis++) {
        Field part = field_item(field, axis);
        if (!to_number(&part, -FIELD_MAX_NUMBER, FIELD_MAX_NUMBER, parts[axis])) return false;
    }
    return true;
}

bool field_number(const Field *object, const char *key, double low, double high, double *number) {
    Field field = field_member(object, key);
    return !field.value || to_number(&field, low, high, number);
}

bool field_positive(const Field *object, const char *key, double *number) {
    Field field = field_member(object, key);
    if (field.value && json_number_value(field.value) <= 0) return field_expected(&field, "a number above 0");
    return field_number(object, key, 1 / FIELD_MAX_NUMBER, FIELD_MAX_NUMBER, number);
}

bool field_count(const Field *object, const char *key, size_t low, size_t high, size_t *count) {
    Field field = field_member(object, key);
    if (!field.value) return true;
    double number = json_number_value(field.value);
    if (!json_is_number(field.value) || number != floor(number) || number < (double)low ||
        number > (double)high)
        return field_expected(&field, "a whole number from %zu to %zu", low, high);
    *count = (size_t)number;
    return true;
}

bool field_flag(const Field *object, const char *key, bool *flag) {
    Field field = field_member(object, key);
    if (!field.value) return true;
    *flag = json_is_true(field.value);
    return json_is_boolean(field.value) || field_expected(&field, "true or false");
}

bool field_text(const Field *object, const char *key, const char **text) {
    Field field = field_member(object, key);
    if (!field.value) return true;
    if (!json_is_string(field.value)) return field_expected(&field, "text in quotes");
    *text = json_string_value(field.value);
    return true;
}

bool field_vector(const Field *object, const char *key, Vec3 *vector) {
    Field field = field_member(object, key);
    return !field.value || field_to_vector(&field, vector);
}

bool field_choice(const Field *object, const char *key, const char *const *names, int count, int *choice) {
    Field field = field_member(object, key);
    if (!field.value) return true;
    Phrase choices = {""};
    for (int i = 0; i < count; i++) {
        if (json_is_string(field.value) && strcmp(json_string_value(field.value), names[i]) == 0) {
            *choice = i;
            return true;
        }
        append(&choices, "%s%s", i == 0 ? "" : i + 1 < count ? ", " : " or ", names[i]);
    }
    return field_expected(&field, "%s", choices.text);
}
