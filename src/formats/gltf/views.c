#include "formats/gltf/views.h"

#include "base/memory.h"
#include "base/shared_library.h"
#include "formats/common/uri.h"

#include <meshoptimizer.h>
#include <string.h>

enum { MAX_STRIDE = 256 };

static bool open_buffer(Gltf *gltf, Element buffer, View *whole, Error *error) {
    const char *uri = text_or_empty(buffer.json, "uri");
    File *file = &gltf->buffers[buffer.index];
    if (uri[0] && !file->bytes && uri_is_data(uri)) {
        if (!uri_decode_data(uri, file, error)) return false;
    } else if (uri[0] && !file->bytes) {
        char name[REFERENCE_MAX_PATH];
        uri_file_name(gltf->input, uri, name);
        if (!reference_map(gltf->input, name, file, error)) return false;
        gltf->byte_limit += GLTF_MAX_EXPANSION * file->size;
    }
    if (!uri[0] && !gltf->binary_chunk.bytes)
        return error_set(error, "has no uri, and there is no binary chunk");
    *whole = uri[0] ? (View){.bytes = file->bytes, .size = file->size} : gltf->binary_chunk;
    size_t promised = 0;
    if (!value_size(VALUE_AT(buffer.json, error), "byteLength", &promised)) return false;
    if (whole->bytes && promised <= whole->size) return true;
    error_set(error, "cut short at byte %zu of %zu", whole->size, promised);
    return uri[0] && !uri_is_data(uri) ? error_prefix(error, "%s", uri) : false;
}

// `json` is a view, or the like-named properties of its compressed form.
static bool cut_view(Gltf *gltf, const json_t *json, View *view, Error *error) {
    Element buffer;
    View whole = {0};
    size_t offset = 0;
    if (!element_require(gltf->root, "buffers", json_object_get(json, "buffer"), &buffer, error) ||
        !value_size(VALUE_AT(json, error), "byteOffset", &offset) ||
        !value_size(VALUE_AT(json, error), "byteLength", &view->size) ||
        !value_size(VALUE_AT(json, error), "byteStride", &view->stride))
        return false;
    if (!open_buffer(gltf, buffer, &whole, error)) return error_prefix(error, "buffers[%zu]", buffer.index);
    if (view->stride > MAX_STRIDE) return error_set(error, "a byteStride of more than %d", MAX_STRIDE);
    if (offset + view->size > whole.size)
        return error_set(error, "ends at byte %zu, but buffers[%zu] has only %zu", offset + view->size,
                         buffer.index, whole.size);
    view->bytes = whole.bytes + offset;
    return true;
}

// The library brings the C++ runtime with it, so it is loaded on first use.
#define MESHOPT_FUNCTIONS(X)                                                               \
    X(meshopt_decodeVertexBuffer)                                                          \
    X(meshopt_decodeIndexBuffer) X(meshopt_decodeIndexSequence) X(meshopt_decodeFilterOct) \
        X(meshopt_decodeFilterQuat) X(meshopt_decodeFilterExp)
typedef struct {
    MESHOPT_FUNCTIONS(SHARED_POINTER)
} Meshopt;

typedef struct {
    const char *mode, *filter;
    int (*decode)(void *elements, size_t count, size_t stride, const unsigned char *bytes, size_t size);
    void (*unfilter)(void *elements, size_t count, size_t stride);
    size_t stride_step, max_stride, count_step; // the library asserts these
} Codec;

static bool find_codec(const char *mode, const char *filter, Codec *codec, Error *error) {
    Meshopt library;
    if (!shared_library_load(SWOOP_MESHOPT_SONAME, MESHOPT_FUNCTIONS(SHARED_NAME), &library, error))
        return false;
    const Codec codecs[] = {
        {"ATTRIBUTES", "NONE", library.meshopt_decodeVertexBuffer, NULL, 4, MAX_STRIDE, 1},
        {"ATTRIBUTES", "OCTAHEDRAL", library.meshopt_decodeVertexBuffer, library.meshopt_decodeFilterOct, 4,
         8, 1},
        {"ATTRIBUTES", "QUATERNION", library.meshopt_decodeVertexBuffer, library.meshopt_decodeFilterQuat, 8,
         8, 1},
        {"ATTRIBUTES", "EXPONENTIAL", library.meshopt_decodeVertexBuffer, library.meshopt_decodeFilterExp, 4,
         MAX_STRIDE, 1},
        {"TRIANGLES", "NONE", library.meshopt_decodeIndexBuffer, NULL, 2, 4, 3},
        {"INDICES", "NONE", library.meshopt_decodeIndexSequence, NULL, 2, 4, 1},
    };
    for (size_t i = 0; i < COUNT_OF(codecs); i++) {
        *codec = codecs[i];
        if (strcmp(codec->mode, mode) == 0 && strcmp(codec->filter, filter) == 0) return true;
    }
    return error_set(error, "unknown mode '%s' or filter '%s'", mode, filter);
}

static bool decompress_view(Gltf *gltf, const json_t *json, View *view, Error *error) {
    const char *mode = text_or_empty(json, "mode"), *filter = text_or_empty(json, "filter");
    if (!filter[0]) filter = "NONE";
    Codec codec;
    if (!find_codec(mode, filter, &codec, error)) return false;
    View packed = {0};
    size_t count = 0;
    if (!cut_view(gltf, json, &packed, error) || !value_size(VALUE_AT(json, error), "count", &count))
        return false;
    size_t stride = packed.stride;
    if (stride == 0 || stride % codec.stride_step || stride > codec.max_stride || count % codec.count_step)
        return error_set(error, "%zu elements of %zu bytes do not suit the mode and filter", count, stride);
    view->bytes = view->owned = gltf_allocate(gltf, count, stride, error);
    if (!view->owned) return false;
    view->size = count * stride;
    if (codec.decode(view->owned, count, stride, packed.bytes, packed.size) != 0)
        return error_set(error, "the compressed data is damaged");
    if (codec.unfilter) codec.unfilter(view->owned, count, stride);
    return true;
}

static bool load_view(Gltf *gltf, const json_t *json, View *view, Error *error) {
    static const char extension[] = "EXT_meshopt_compression";
    const json_t *compression = gltf_extension(json, extension);
    if (!compression) return cut_view(gltf, json, view, error);
    if (!value_size(VALUE_AT(json, error), "byteStride", &view->stride)) return false;
    if (view->stride > MAX_STRIDE) return error_set(error, "a byteStride of more than %d", MAX_STRIDE);
    return decompress_view(gltf, compression, view, error) || error_prefix(error, "%s", extension);
}

bool views_load(Gltf *gltf, Error *error) {
    const json_t *views = gltf_list(gltf, "bufferViews");
    size_t buffer_count = json_array_size(gltf_list(gltf, "buffers"));
    gltf->buffers = memory_zeroed(buffer_count, sizeof *gltf->buffers);
    gltf->views = memory_zeroed(json_array_size(views), sizeof *gltf->views);
    if (!gltf->buffers || !gltf->views) return error_out_of_memory(error);
    gltf->buffer_count = buffer_count;
    gltf->view_count = json_array_size(views);
    for (size_t i = 0; i < gltf->view_count; i++)
        if (!load_view(gltf, json_array_get(views, i), &gltf->views[i], error))
            return error_prefix(error, "bufferViews[%zu]", i);
    return true;
}

bool views_check_unchanged(const Gltf *gltf, Error *error) {
    for (size_t i = 0; i < gltf->buffer_count; i++)
        if (!file_check_unchanged(&gltf->buffers[i], error)) return error_prefix(error, "buffers[%zu]", i);
    return true;
}
