// A glTF file opened for reading: its JSON, and the bytes behind its buffer views.
#pragma once

#include "base/file.h"
#include "formats/gltf/element.h"
#include "formats/reader.h"

// A file can name the same bytes over and over, or zeros without end. What it expands to may be this much,
// and this many times the size of its files besides.
enum { GLTF_FREE_BYTES = 256 << 20, GLTF_MAX_EXPANSION = 256 };

typedef struct {
    const uint8_t *bytes;
    size_t size;
    size_t stride; // 0 if the elements are packed
    void *owned;   // `bytes`, if they had to be decompressed
} View;

typedef struct {
    const InputFile *input;
    json_t *root;
    View binary_chunk; // of a GLB file
    File *buffers;     // those that came from a URI
    size_t buffer_count;
    View *views;
    size_t view_count;
    size_t byte_limit;
    atomic_size_t bytes_spent;
} Gltf;

// Reads the JSON, whether plain or in a GLB container. Close the document even after a failure.
bool gltf_open(Gltf *gltf, const InputFile *input, Error *error);
void gltf_close(Gltf *gltf);

static inline json_t *gltf_list(const Gltf *gltf, const char *name) {
    return json_object_get(gltf->root, name);
}

// Counts an array against the limit on expansion. Any thread may call this.
bool gltf_spend(Gltf *gltf, size_t count, size_t size, Error *error);
// The same, and returns the array, zeroed, to free(). NULL on failure.
void *gltf_allocate(Gltf *gltf, size_t count, size_t size, Error *error);
