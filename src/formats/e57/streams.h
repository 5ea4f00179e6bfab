// A scan's points. Each attribute is a stream of packed bits, and the streams are dealt out among packets.
#pragma once

#include "formats/e57/pages.h"
#include "formats/e57/tree.h"

typedef struct {
    uint64_t at, before; // its logical offset, and how many bytes of the stream precede it
} StreamPiece;

typedef struct {
    const E57Element *element; // in the prototype
    StreamPiece *pieces;
    size_t piece_count, piece_capacity;
    uint64_t size;
} Stream;

// Finds the pieces of `count` streams, whose elements are set, and checks that they hold all the points.
bool streams_locate(Stream *streams, size_t count, const E57Element *points, const InputFile *input,
                    Error *error);

enum { STREAM_MOST_VALUES = 128 };

// Unpacks `count` values from number `first` on. Not for strings.
void stream_read(const Stream *stream, const InputFile *input, size_t first, size_t count, double *values);
