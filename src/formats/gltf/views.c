#include "formats/gltf/views.h"

#include "base/memory.h"
#include "formats/common/uri.h"
#include "formats/gltf/meshopt.h"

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

static bool decompress_view(Gltf *gltf, const json_t *json, View *view, Error *error) {
    View packed = {0};
    size_t count = 0;
    if (!cut_view(gltf, json, &packed, error) || !value_size(VALUE_AT(json, error), "count", &count))
        return false;
    MeshoptStream stream = {text_or_empty(json, "mode"),
                            text_or_empty(json, "filter"),
                            packed.bytes,
                            packed.size,
                            count,
                            packed.stride};
    view->bytes = view->owned = gltf_allocate(gltf, count, stream.stride ? stream.stride : 1, error);
    view->size = count * stream.stride;
    return view->owned && meshopt_decode(&stream, view->owned, error);
}

static bool load_view(Gltf *gltf, const json_t *json, View *view, Error *error) {
    const char *extension = "KHR_meshopt_compression";
    if (!gltf_extension(json, extension)) extension = "EXT_meshopt_compression";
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
