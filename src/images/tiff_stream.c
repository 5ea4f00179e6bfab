#include "images/tiff_stream.h"

#include <stdio.h>
#include <string.h>

// Enough for the largest strip that the limit on cells allows.
#define LARGEST_ALLOCATION ((tmsize_t)1 << 31)

static tmsize_t on_read(thandle_t handle, void *bytes, tmsize_t wanted) {
    TiffStream *stream = handle;
    if (wanted <= 0 || stream->offset >= stream->size) return 0;
    size_t left = stream->size - stream->offset, size = (size_t)wanted < left ? (size_t)wanted : left;
    memcpy(bytes, stream->bytes + stream->offset, size);
    stream->offset += size;
    return (tmsize_t)size;
}

static tmsize_t on_write(thandle_t handle, void *bytes, tmsize_t size) {
    (void)handle, (void)bytes, (void)size;
    return -1;
}

static toff_t on_size(thandle_t handle) { return ((TiffStream *)handle)->size; }

static toff_t on_seek(thandle_t handle, toff_t offset, int whence) {
    TiffStream *stream = handle;
    stream->offset = offset + (whence == SEEK_CUR   ? stream->offset
                               : whence == SEEK_END ? on_size(handle)
                                                    : 0);
    return stream->offset;
}

static int on_close(thandle_t handle) {
    (void)handle;
    return 0;
}

// libtiff only reads what is mapped.
static int on_map(thandle_t handle, void **base, toff_t *size) {
    *base = (void *)((TiffStream *)handle)->bytes;
    *size = on_size(handle);
    return 1;
}

static void on_unmap(thandle_t handle, void *base, toff_t size) { (void)handle, (void)base, (void)size; }

__attribute__((format(printf, 4, 0))) static int on_complaint(TIFF *tiff, void *kept, const char *module,
                                                              const char *format, va_list arguments) {
    (void)tiff, (void)module;
    Error *complaint = kept;
    if (complaint && !complaint->message[0])
        vsnprintf(complaint->message, sizeof complaint->message, format, arguments);
    return 1;
}

bool tiff_has_signature(const uint8_t *bytes, size_t size) {
    static const char signatures[][4] = {
        {'I', 'I', '*', 0}, {'M', 'M', 0, '*'}, {'I', 'I', '+', 0}, {'M', 'M', 0, '+'}};
    for (size_t i = 0; size >= 8 && i < sizeof signatures / sizeof *signatures; i++)
        if (memcmp(bytes, signatures[i], 4) == 0) return true;
    return false;
}

bool tiff_open(TiffStream *stream, const uint8_t *bytes, size_t size) {
    *stream = (TiffStream){.bytes = bytes, .size = size};
    if (!shared_library_load(SWOOP_TIFF_SONAME, TIFF_FUNCTIONS(SHARED_NAME), stream, &stream->complaint))
        return false;
    TIFFOpenOptions *options = stream->TIFFOpenOptionsAlloc();
    if (!options) return error_out_of_memory(&stream->complaint);
    stream->TIFFOpenOptionsSetMaxSingleMemAlloc(options, LARGEST_ALLOCATION);
    stream->TIFFOpenOptionsSetErrorHandlerExtR(options, on_complaint, &stream->complaint);
    stream->TIFFOpenOptionsSetWarningHandlerExtR(options, on_complaint, NULL);
    stream->handle = stream->TIFFClientOpenExt("TIFF", "r", stream, on_read, on_write, on_seek, on_close,
                                               on_size, on_map, on_unmap, options);
    stream->TIFFOpenOptionsFree(options);
    if (stream->handle)
        stream->complaint.message[0] = '\0';
    else if (!stream->complaint.message[0])
        error_set(&stream->complaint, "not a readable TIFF file");
    return stream->handle != NULL;
}

void tiff_close(TiffStream *stream) {
    if (stream->handle) stream->TIFFClose(stream->handle);
    stream->handle = NULL;
}

// How a tag's values are handed over depends on whether libtiff, or another of its users, has registered it.
const void *tiff_array(const TiffStream *tiff, uint32_t tag, TIFFDataType type, size_t *count) {
    const TIFFField *field = tiff->TIFFFindField(tiff->handle, tag, TIFF_ANY);
    void *values = NULL;
    uint32_t long_count = 0;
    uint16_t short_count = 0;
    *count = 0;
    if (!field || tiff->TIFFFieldDataType(field) != type) return NULL;
    if (!tiff->TIFFFieldPassCount(field)) {
        if (type == TIFF_ASCII && tiff->TIFFGetField(tiff->handle, tag, &values) && values)
            long_count = (uint32_t)strlen(values) + 1;
    } else if (tiff->TIFFFieldReadCount(field) == TIFF_VARIABLE2) {
        tiff->TIFFGetField(tiff->handle, tag, &long_count, &values);
    } else {
        tiff->TIFFGetField(tiff->handle, tag, &short_count, &values);
    }
    *count = values ? (size_t)long_count + short_count : 0;
    return *count > 0 ? values : NULL;
}
