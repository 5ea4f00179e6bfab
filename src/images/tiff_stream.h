// libtiff, loaded on first use, on a file in memory, with its complaints kept instead of printed.
#pragma once

#include "base/shared_library.h"

#include <tiffio.h>

// clang-format off
#define TIFF_FUNCTIONS(X) \
    X(TIFFClientOpenExt) X(TIFFClose) X(TIFFFieldDataType) X(TIFFFieldPassCount) X(TIFFFieldReadCount) \
    X(TIFFFindField) X(TIFFGetField) X(TIFFGetStrileByteCount) X(TIFFGetStrileByteCountWithErr) \
    X(TIFFGetStrileOffsetWithErr) X(TIFFIsTiled) X(TIFFOpenOptionsAlloc) X(TIFFOpenOptionsFree) \
    X(TIFFOpenOptionsSetErrorHandlerExtR) X(TIFFOpenOptionsSetMaxSingleMemAlloc) \
    X(TIFFOpenOptionsSetWarningHandlerExtR) X(TIFFReadEncodedStrip) X(TIFFReadEncodedTile) \
    X(TIFFReadRGBAImageOriented) X(TIFFReadDirectory) X(TIFFSetDirectory) X(TIFFStripSize) X(TIFFTileSize) \
    X(TIFFRGBAImageBegin) X(TIFFRGBAImageEnd) X(TIFFRGBAImageGet)
// clang-format on

// One thread at a time may use a stream, and it may not move while it is open.
typedef struct {
    TIFF_FUNCTIONS(SHARED_POINTER) // first, to be loaded
    TIFF *handle;
    const uint8_t *bytes;
    uint64_t size, offset;
    Error complaint; // the first; empty if there was none
} TiffStream;

bool tiff_has_signature(const uint8_t *bytes, size_t size);
// On failure `handle` is NULL and there is a complaint.
bool tiff_open(TiffStream *stream, const uint8_t *bytes, size_t size);
// Accepts a zeroed stream.
void tiff_close(TiffStream *stream);

// The values of a tag that libtiff may not know, or NULL if it is absent or of another type. Text counts its
// terminator.
const void *tiff_array(const TiffStream *tiff, uint32_t tag, TIFFDataType type, size_t *count);
