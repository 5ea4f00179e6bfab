#include "formats/gltf/property.h"

#include <math.h>

// Sums and small multiples of sizes up to this cannot overflow.
#define MAX_SIZE ((double)(SIZE_MAX >> 12))

static bool is_size(const json_t *json) {
    double number = json_number_value(json);
    return json_is_number(json) && number >= 0 && number <= MAX_SIZE && number == floor(number);
}

bool property_size(const json_t *object, const char *key, size_t *value, Error *error) {
    const json_t *json = json_object_get(object, key);
    if (!json) return true;
    if (!is_size(json)) return error_set(error, "%s: expected a whole number from 0 to %.0f", key, MAX_SIZE);
    *value = (size_t)json_number_value(json);
    return true;
}

bool property_number(const json_t *object, const char *key, double *value, Error *error) {
    const json_t *json = json_object_get(object, key);
    if (!json) return true;
    if (!json_is_number(json)) return error_set(error, "%s: expected a number", key);
    *value = json_number_value(json);
    return true;
}

bool property_numbers(const json_t *object, const char *key, double *values, size_t count, Error *error) {
    const json_t *json = json_object_get(object, key);
    if (!json) return true;
    bool fits = json_is_array(json) && json_array_size(json) == count;
    for (size_t i = 0; fits && i < count; i++) {
        fits = json_is_number(json_array_get(json, i));
        values[i] = json_number_value(json_array_get(json, i));
    }
    return fits || error_set(error, "%s: expected a list of %zu numbers", key, count);
}

const char *property_text(const json_t *object, const char *key) {
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}

json_t *property_extension(const json_t *object, const char *name) {
    return json_object_get(json_object_get(object, "extensions"), name);
}

bool element_require(const json_t *root, const char *list, const json_t *index, Element *element,
                     Error *error) {
    *element = (Element){GLTF_NONE, NULL};
    if (!is_size(index)) return error_set(error, "expected an index into %s", list);
    const json_t *elements = json_object_get(root, list);
    size_t at = (size_t)json_number_value(index);
    if (at >= json_array_size(elements))
        return error_set(error, "refers to %s[%zu], but there are %zu", list, at, json_array_size(elements));
    *element = (Element){at, json_array_get(elements, at)};
    return json_is_object(element->json) || error_set(error, "%s[%zu]: expected an object", list, at);
}

bool element_find(const json_t *root, const char *list, const json_t *index, Element *element, Error *error) {
    *element = (Element){GLTF_NONE, NULL};
    return !index || element_require(root, list, index, element, error);
}
