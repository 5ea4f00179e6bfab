// How glTF's JSON objects refer to each other. An object is reached through indices rather than down from the
// root, so each is read with VALUE_AT(), and whoever follows an index puts that step before a message.
#pragma once

#include "formats/common/json.h"

#include <stdint.h>

#define GLTF_NONE SIZE_MAX

// The object that an extension adds, or NULL.
json_t *gltf_extension(const json_t *object, const char *name);

// An element of one of the document's top-level lists.
typedef struct {
    size_t index; // or GLTF_NONE
    json_t *json; // or NULL
} Element;

// Follows `index`, which must not be NULL, into the list called `list`.
bool element_require(const json_t *root, const char *list, const json_t *index, Element *element,
                     Error *error);
// The same, but a NULL index leads to no element.
bool element_find(const json_t *root, const char *list, const json_t *index, Element *element, Error *error);
