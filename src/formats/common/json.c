#include "formats/common/json.h"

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

static void append_place(Phrase *phrase, const JsonValue *value) {
    if (!value->parent) return;
    append_place(phrase, value->parent);
    if (value->key)
        append(phrase, "%s%.80s", value->parent->parent ? "." : "", value->key);
    else
        append(phrase, "[%zu]", value->index);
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

JsonValue value_member(const JsonValue *object, const char *key) {
    return (JsonValue){json_object_get(object->json, key), object, key, 0, object->error};
}

JsonValue value_item(const JsonValue *list, size_t index) {
    return (JsonValue){json_array_get(list->json, index), list, NULL, index, list->error};
}

bool value_fail(const JsonValue *value, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(value->error->message, sizeof value->error->message, format, arguments);
    va_end(arguments);
    Phrase place = {""};
    append_place(&place, value);
    return error_prefix(value->error, "%s", value->parent ? place.text : "top level");
}

bool value_expected(const JsonValue *value, const char *format, ...) {
    Phrase expected, found = {""};
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(expected.text, sizeof expected.text, format, arguments);
    va_end(arguments);
    append_value(&found, value->json);
    return value_fail(value, "expected %s, found %s", expected.text, found.text);
}

static bool has_word(const char *words, const char *word) {
    for (size_t length; *words; words += length + (words[length] == ' ')) {
        length = strcspn(words, " ");
        if (strlen(word) == length && memcmp(words, word, length) == 0) return true;
    }
    return false;
}

bool value_is_object(const JsonValue *value, const char *keys) {
    if (!json_is_object(value->json)) return value_expected(value, "an object with keys among: %s", keys);
    const char *key;
    json_t *member;
    json_object_foreach(value->json, key, member) {
        if (!has_word(keys, key) && strcmp(key, "comment") != 0)
            return value_fail(value, "unknown key \"%.80s\"; expected one of: %s comment", key, keys);
    }
    return true;
}

bool value_is_list(const JsonValue *value, size_t low, size_t high, const char *items) {
    size_t size = json_array_size(value->json);
    if (json_is_array(value->json) && size >= low && size <= high) return true;
    return high == SIZE_MAX ? value_expected(value, "a list of %zu or more %s", low, items)
                            : value_expected(value, "a list of %zu to %zu %s", low, high, items);
}

bool value_require(const JsonValue *object, const char *key) {
    return json_object_get(object->json, key) || value_fail(object, "expected the key \"%s\"", key);
}

bool value_exclude(const JsonValue *object, const char *key, const char *other) {
    if (!json_object_get(object->json, key) || !json_object_get(object->json, other)) return true;
    return value_fail(object, "expected \"%s\" or \"%s\", but not both", key, other);
}

static bool to_number(const JsonValue *value, double low, double high, double *number) {
    if (!json_is_number(value->json)) return value_expected(value, "a number");
    *number = json_number_value(value->json);
    return (*number >= low && *number <= high) || value_expected(value, "a number from %g to %g", low, high);
}

bool value_to_vector(const JsonValue *value, Vec3 *vector) {
    if (json_array_size(value->json) != 3) return value_expected(value, "[x, y, z]");
    double *parts[3] = {&vector->x, &vector->y, &vector->z};
    for (size_t axis = 0; axis < 3; axis++) {
        JsonValue part = value_item(value, axis);
        if (!to_number(&part, -VALUE_MAX_NUMBER, VALUE_MAX_NUMBER, parts[axis])) return false;
    }
    return true;
}

bool value_number(const JsonValue *object, const char *key, double low, double high, double *number) {
    JsonValue value = value_member(object, key);
    return !value.json || to_number(&value, low, high, number);
}

bool value_real(const JsonValue *object, const char *key, double *number) {
    return value_number(object, key, -INFINITY, INFINITY, number);
}

bool value_reals(const JsonValue *object, const char *key, double *numbers, size_t count) {
    JsonValue list = value_member(object, key);
    if (!list.json) return true;
    if (!json_is_array(list.json) || json_array_size(list.json) != count)
        return value_expected(&list, "a list of %zu numbers", count);
    for (size_t i = 0; i < count; i++) {
        JsonValue item = value_item(&list, i);
        if (!to_number(&item, -INFINITY, INFINITY, &numbers[i])) return false;
    }
    return true;
}

bool value_positive(const JsonValue *object, const char *key, double *number) {
    JsonValue value = value_member(object, key);
    if (value.json && json_number_value(value.json) <= 0) return value_expected(&value, "a number above 0");
    return value_number(object, key, 1 / VALUE_MAX_NUMBER, VALUE_MAX_NUMBER, number);
}

bool value_count(const JsonValue *object, const char *key, size_t low, size_t high, size_t *count) {
    JsonValue value = value_member(object, key);
    if (!value.json) return true;
    if (!is_whole_number(value.json, low, high))
        return value_expected(&value, "a whole number from %zu to %zu", low, high);
    *count = (size_t)json_number_value(value.json);
    return true;
}

bool value_size(const JsonValue *object, const char *key, size_t *size) {
    return value_count(object, key, 0, VALUE_MAX_SIZE, size);
}

bool value_flag(const JsonValue *object, const char *key, bool *flag) {
    JsonValue value = value_member(object, key);
    if (!value.json) return true;
    *flag = json_is_true(value.json);
    return json_is_boolean(value.json) || value_expected(&value, "true or false");
}

bool value_text(const JsonValue *object, const char *key, const char **text) {
    JsonValue value = value_member(object, key);
    if (!value.json) return true;
    if (!json_is_string(value.json)) return value_expected(&value, "text in quotes");
    *text = json_string_value(value.json);
    return true;
}

bool value_vector(const JsonValue *object, const char *key, Vec3 *vector) {
    JsonValue value = value_member(object, key);
    return !value.json || value_to_vector(&value, vector);
}

bool value_choice(const JsonValue *object, const char *key, const char *const *names, int count,
                  int *choice) {
    JsonValue value = value_member(object, key);
    if (!value.json) return true;
    Phrase choices = {""};
    for (int i = 0; i < count; i++) {
        if (json_is_string(value.json) && strcmp(json_string_value(value.json), names[i]) == 0) {
            *choice = i;
            return true;
        }
        append(&choices, "%s%s", i == 0 ? "" : i + 1 < count ? ", " : " or ", names[i]);
    }
    return value_expected(&value, "%s", choices.text);
}

bool is_whole_number(const json_t *json, size_t low, size_t high) {
    double number = json_number_value(json);
    return json_is_number(json) && number == floor(number) && number >= (double)low && number <= (double)high;
}

const char *text_or_empty(const json_t *object, const char *key) {
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}
