// Buffer views under EXT_meshopt_compression and KHR_meshopt_compression.
#pragma once

#include "base/error.h"

#include <stddef.h>
#include <stdint.h>

typedef struct {
    const char *mode, *filter; // as the extension spells them
    const uint8_t *bytes;
    size_t size;
    size_t count, stride; // of the decoded elements
} MeshoptStream;

enum { MESHOPT_MAX_STRIDE = 256 };

// Fills `elements`, which has room for count * stride bytes.
bool meshopt_decode(const MeshoptStream *stream, void *elements, Error *error);
