#include "formats/gltf/accessor.h"

#include "base/memory.h"

#include <string.h>

// 0 if glTF has no such type.
static size_t component_size(size_t type) {
    if (type == COMPONENT_INT8 || type == COMPONENT_UINT8) return 1;
    if (type == COMPONENT_INT16 || type == COMPONENT_UINT16) return 2;
    return type == COMPONENT_UINT32 || type == COMPONENT_FLOAT ? 4 : 0;
}

static size_t element_size(const Accessor *accessor) {
    return component_size(accessor->type) * (size_t)accessor->width;
}

static bool read_component_type(const json_t *json, Accessor *accessor, Error *error) {
    size_t type = 0;
    if (!value_size(VALUE_AT(json, error), "componentType", &type)) return false;
    if (!component_size(type)) return error_set(error, "unknown componentType %zu", type);
    accessor->type = (ComponentType)type;
    return true;
}

static bool read_width(const json_t *json, int width, Accessor *accessor, Error *error) {
    static const char *const names[] = {
        [1] = "SCALAR", [2] = "VEC2", [3] = "VEC3", [4] = "VEC4", [16] = "MAT4"};
    const char *type = text_or_empty(json, "type");
    accessor->width = width == 4 && strcmp(type, "VEC3") == 0 ? 3 : width;
    return strcmp(type, names[accessor->width]) == 0 ||
           error_set(error, "expected the type %s, found '%s'", names[width], type);
}

// Points an accessor, whose count and type are set, at the bytes that `json` names.
static bool locate(const Gltf *gltf, const json_t *json, Accessor *accessor, Error *error) {
    Element element;
    size_t offset = 0, size = element_size(accessor);
    if (!element_require(gltf->root, "bufferViews", json_object_get(json, "bufferView"), &element, error) ||
        !value_size(VALUE_AT(json, error), "byteOffset", &offset))
        return false;
    const View *view = &gltf->views[element.index];
    accessor->bytes = view->bytes;
    accessor->stride = view->stride ? view->stride : size;
    if (accessor->stride < size)
        return error_set(error, "elements of %zu bytes overlap in bufferViews[%zu], whose stride is %zu",
                         size, element.index, view->stride);
    size_t end = accessor->count ? offset + (accessor->count - 1) * accessor->stride + size : offset;
    if (end > view->size)
        return error_set(error, "%zu elements end at byte %zu, but bufferViews[%zu] has only %zu",
                         accessor->count, end, element.index, view->size);
    accessor->bytes += offset;
    return true;
}

static uint32_t read_unsigned(const uint8_t *at, ComponentType type) {
    if (type == COMPONENT_UINT8) return at[0];
    uint32_t low = at[0] | (uint32_t)at[1] << 8;
    return type == COMPONENT_UINT16 ? low : low | (uint32_t)at[2] << 16 | (uint32_t)at[3] << 24;
}

static bool require_unsigned(const Accessor *accessor, Error *error) {
    return accessor->type == COMPONENT_UINT8 || accessor->type == COMPONENT_UINT16 ||
           accessor->type == COMPONENT_UINT32 ||
           error_set(error, "expected unsigned integers, found componentType %d", (int)accessor->type);
}

// Gives the accessor bytes of its own: a copy of those in its view, or zeros if it has none.
static bool assemble(Gltf *gltf, Accessor *accessor, Error *error) {
    size_t size = element_size(accessor);
    uint8_t *bytes = gltf_allocate(gltf, accessor->count, size, error);
    if (!bytes) return false;
    for (size_t i = 0; accessor->bytes && i < accessor->count; i++)
        memcpy(bytes + i * size, accessor->bytes + i * accessor->stride, size);
    accessor->bytes = accessor->owned = bytes;
    accessor->stride = size;
    return true;
}

static bool apply_sparse(const Gltf *gltf, const json_t *sparse, Accessor *accessor, Error *error) {
    const json_t *indices_json = json_object_get(sparse, "indices");
    Accessor indices = {.width = 1}, values = {.type = accessor->type, .width = accessor->width};
    if (!value_size(VALUE_AT(sparse, error), "count", &indices.count)) return false;
    values.count = indices.count;
    if (!read_component_type(indices_json, &indices, error) || !require_unsigned(&indices, error) ||
        !locate(gltf, indices_json, &indices, error))
        return error_prefix(error, "indices");
    if (!locate(gltf, json_object_get(sparse, "values"), &values, error))
        return error_prefix(error, "values");
    for (size_t i = 0; i < indices.count; i++) {
        size_t at = read_unsigned(indices.bytes + i * indices.stride, indices.type);
        if (at >= accessor->count)
            return error_set(error, "replaces element %zu, but there are %zu", at, accessor->count);
        memcpy((uint8_t *)accessor->owned + at * accessor->stride, values.bytes + i * values.stride,
               accessor->stride);
    }
    return true;
}

static bool open_json(Gltf *gltf, const json_t *json, int width, Accessor *accessor, Error *error) {
    const json_t *sparse = json_object_get(json, "sparse");
    bool has_view = json_object_get(json, "bufferView");
    accessor->normalized = json_is_true(json_object_get(json, "normalized"));
    if (!json_object_get(json, "count")) return error_set(error, "has no count");
    if (!value_size(VALUE_AT(json, error), "count", &accessor->count) ||
        !read_component_type(json, accessor, error) || !read_width(json, width, accessor, error) ||
        (has_view && !locate(gltf, json, accessor, error)))
        return false;
    if ((sparse || !has_view) && !assemble(gltf, accessor, error)) return false;
    return !sparse || apply_sparse(gltf, sparse, accessor, error) || error_prefix(error, "sparse");
}

bool accessor_open(Gltf *gltf, const json_t *index, int width, Accessor *accessor, Error *error) {
    *accessor = (Accessor){0};
    Element element;
    if (!element_require(gltf->root, "accessors", index, &element, error)) return false;
    return open_json(gltf, element.json, width, accessor, error) ||
           error_prefix(error, "accessors[%zu]", element.index);
}

void accessor_close(Accessor *accessor) {
    free(accessor->owned);
    *accessor = (Accessor){0};
}

static float read_component(const Accessor *accessor, const uint8_t *element, int component) {
    float value, full_scale;
    switch (accessor->type) {
    case COMPONENT_FLOAT:
        memcpy(&value, element + sizeof value * component, sizeof value);
        return value;
    case COMPONENT_INT8:
        value = (int8_t)element[component];
        full_scale = INT8_MAX;
        break;
    case COMPONENT_UINT8:
        value = element[component];
        full_scale = UINT8_MAX;
        break;
    case COMPONENT_INT16:
        value = (int16_t)read_unsigned(element + 2 * component, COMPONENT_UINT16);
        full_scale = INT16_MAX;
        break;
    case COMPONENT_UINT16:
        value = (float)read_unsigned(element + 2 * component, COMPONENT_UINT16);
        full_scale = UINT16_MAX;
        break;
    default:
        value = (float)read_unsigned(element + 4 * component, COMPONENT_UINT32);
        full_scale = (float)UINT32_MAX;
    }
    if (!accessor->normalized) return value;
    return value < -full_scale ? -1 : value / full_scale;
}

float *accessor_floats(Gltf *gltf, const Accessor *accessor, Selection selection, int width, Error *error) {
    size_t size = (size_t)width * sizeof(float);
    float *values = gltf_allocate(gltf, selection.count, size, error);
    if (!values) return NULL;
    if (accessor->type == COMPONENT_FLOAT && accessor->width == width && accessor->stride == size &&
        !selection.elements)
        return memcpy(values, accessor->bytes, selection.count * size);
    float *value = values;
    for (size_t i = 0; i < selection.count; i++) {
        const uint8_t *element =
            accessor->bytes + (selection.elements ? selection.elements[i] : i) * accessor->stride;
        for (int k = 0; k < width; k++)
            *value++ = k < accessor->width ? read_component(accessor, element, k) : 1;
    }
    return values;
}

uint32_t *accessor_indices(Gltf *gltf, const Accessor *accessor, Error *error) {
    if (!require_unsigned(accessor, error)) return NULL;
    uint32_t *indices = gltf_allocate(gltf, accessor->count, sizeof *indices, error);
    for (size_t i = 0; indices && i < accessor->count; i++)
        indices[i] = read_unsigned(accessor->bytes + i * accessor->stride, accessor->type);
    return indices;
}

float *accessor_load(Gltf *gltf, const json_t *index, int width, size_t *count, Error *error) {
    Accessor accessor;
    float *values = NULL;
    if (accessor_open(gltf, index, width, &accessor, error))
        values = accessor_floats(gltf, &accessor, (Selection){.count = accessor.count}, width, error);
    *count = accessor.count;
    accessor_close(&accessor);
    return values;
}
