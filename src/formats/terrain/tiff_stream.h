// libtiff on a file in memory, with its complaints kept instead of printed.
#pragma once

#include "formats/reader.h"

#include <tiffio.h>

// One thread at a time may use a stream, and it may not move while it is open.
typedef struct {
    TIFF *tiff;
    const InputFile *input;
    uint64_t offset;
    Error complaint; // the first; empty if there was none
} TiffStream;

// On failure `tiff` is NULL and there is a complaint.
bool tiff_open(TiffStream *stream, const InputFile *input);
// Accepts a zeroed stream.
void tiff_close(TiffStream *stream);

// The values of a tag that libtiff may not know, or NULL if it is absent or of another type. Text counts its
// terminator.
const void *tiff_array(TIFF *tiff, uint32_t tag, TIFFDataType type, size_t *count);
