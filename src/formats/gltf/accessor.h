// Accessors: typed arrays inside buffer views. Every function here may run on several threads at once.
#pragma once

#include "formats/gltf/document.h"

typedef enum {
    COMPONENT_INT8 = 5120,
    COMPONENT_UINT8,
    COMPONENT_INT16,
    COMPONENT_UINT16,
    COMPONENT_UINT32 = 5125,
    COMPONENT_FLOAT
} ComponentType;

// All `count` elements are known to lie in memory.
typedef struct {
    const uint8_t *bytes;
    size_t count, stride;
    ComponentType type;
    int width; // components in an element
    bool normalized;
    void *owned; // `bytes`, if they had to be assembled
} Accessor;

// Which elements to read, and in what order.
typedef struct {
    const uint32_t *elements; // NULL for the first `count`
    size_t count;
} Selection;

// `index` is the JSON number that refers to it. Its elements must have `width` components; where that is 4,
// 3 will do too. Close it even after a failure.
bool accessor_open(Gltf *gltf, const json_t *index, int width, Accessor *accessor, Error *error);
void accessor_close(Accessor *accessor);

// These return arrays for the caller to free, or NULL on failure. A missing fourth component reads as 1.
float *accessor_floats(Gltf *gltf, const Accessor *accessor, Selection selection, int width, Error *error);
uint32_t *accessor_indices(Gltf *gltf, const Accessor *accessor, Error *error);

// Opens an accessor and reads the whole of it, which is `count` elements.
float *accessor_load(Gltf *gltf, const json_t *index, int width, size_t *count, Error *error);
