// Typed access to the properties of glTF's JSON objects. A property that is absent, or whose object is NULL,
// leaves the value as it was, so the caller sets the default first. One of the wrong type is an error.
#pragma once

#include "base/error.h"

#include <jansson.h>
#include <stdint.h>

#define GLTF_NONE SIZE_MAX

bool property_size(const json_t *object, const char *key, size_t *value, Error *error);
bool property_number(const json_t *object, const char *key, double *value, Error *error);
bool property_numbers(const json_t *object, const char *key, double *values, size_t count, Error *error);

// The empty string if there is none.
const char *property_text(const json_t *object, const char *key);
// The object that an extension adds, or NULL.
json_t *property_extension(const json_t *object, const char *name);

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
