#include "formats/gltf/document.h"

#include "base/memory.h"
#include "base/scalar.h"
#include "formats/common/text.h"

#include <string.h>

enum { GLB_HEADER = 12, GLB_CHUNK_HEADER = 8 };

static size_t read_u32(const uint8_t *bytes) { return SCALAR_AT(uint32_t, bytes); }

static bool split_container(Gltf *gltf, Text *json, Error *error) {
    const uint8_t *bytes = gltf->input->bytes;
    size_t size = gltf->input->size;
    if (size < GLB_HEADER + GLB_CHUNK_HEADER)
        return error_set(error, "offset %zu: cut short in the header", size);
    size_t version = read_u32(bytes + 4), length = read_u32(bytes + 8);
    if (version != 2) return error_set(error, "offset 4: glTF version %zu; swoop reads version 2", version);
    if (length > size)
        return error_set(error, "offset %zu: cut short; the header promises %zu bytes", size, length);
    *json = (Text){0};
    for (size_t at = GLB_HEADER; at + GLB_CHUNK_HEADER <= length;) {
        size_t chunk_size = read_u32(bytes + at), room = size - at - GLB_CHUNK_HEADER;
        const uint8_t *type = bytes + at + 4, *chunk = bytes + at + GLB_CHUNK_HEADER;
        if (chunk_size > room)
            return error_set(error, "offset %zu: a chunk of %zu bytes, but only %zu are left", at, chunk_size,
                             room);
        if (!json->at && memcmp(type, "JSON", 4) == 0)
            *json = (Text){(const char *)chunk, (const char *)chunk + chunk_size};
        if (!gltf->binary_chunk.bytes && memcmp(type, "BIN", 4) == 0)
            gltf->binary_chunk = (View){.bytes = chunk, .size = chunk_size};
        at += GLB_CHUNK_HEADER + chunk_size;
    }
    // It should be padded with spaces, but some exporters use NULs.
    while (!text_is_empty(*json) && json->end[-1] == '\0') json->end--;
    return json->at || error_set(error, "offset %d: there is no JSON chunk", GLB_HEADER);
}

bool gltf_open(Gltf *gltf, const InputFile *input, Error *error) {
    *gltf = (Gltf){.input = input, .byte_limit = GLTF_FREE_BYTES + GLTF_MAX_EXPANSION * input->size};
    bool is_binary = input->size >= 4 && memcmp(input->bytes, "glTF", 4) == 0;
    Text text = text_of(input);
    if (is_binary && !split_container(gltf, &text, error)) return false;
    json_error_t fault;
    gltf->root = json_loadb(text.at, text_length(text), JSON_DECODE_INT_AS_REAL | JSON_ALLOW_NUL, &fault);
    if (gltf->root) return true;
    if (!fault.text[0]) return error_out_of_memory(error);
    const char *at = text.at + (size_t)clamp(fault.position - 1, 0, (double)text_length(text));
    if (!is_binary) return text_error(input, at, error, "bad JSON: %s", fault.text);
    return error_set(error, "offset %td: bad JSON: %s", at - (const char *)input->bytes, fault.text);
}

void gltf_close(Gltf *gltf) {
    for (size_t i = 0; i < gltf->view_count; i++) free(gltf->views[i].owned);
    for (size_t i = 0; i < gltf->buffer_count; i++) file_close(&gltf->buffers[i]);
    free(gltf->views);
    free(gltf->buffers);
    json_decref(gltf->root);
}

bool gltf_spend(Gltf *gltf, size_t count, size_t size, Error *error) {
    size_t bytes;
    if (!__builtin_mul_overflow(count, size, &bytes) && bytes <= gltf->byte_limit &&
        atomic_fetch_add(&gltf->bytes_spent, bytes) + bytes <= gltf->byte_limit)
        return true;
    return error_set(error, "expands to more than %zu MiB, the limit for a file of its size",
                     gltf->byte_limit >> 20);
}

void *gltf_allocate(Gltf *gltf, size_t count, size_t size, Error *error) {
    if (!gltf_spend(gltf, count, size, error)) return NULL;
    void *array = memory_zeroed(count, size);
    if (!array) error_out_of_memory(error);
    return array;
}
