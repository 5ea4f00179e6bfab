#include "formats/gltf/element.h"

json_t *gltf_extension(const json_t *object, const char *name) {
    return json_object_get(json_object_get(object, "extensions"), name);
}

bool element_require(const json_t *root, const char *list, const json_t *index, Element *element,
                     Error *error) {
    *element = (Element){GLTF_NONE, NULL};
    if (!is_whole_number(index, 0, VALUE_MAX_SIZE))
        return error_set(error, "expected an index into %s", list);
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
