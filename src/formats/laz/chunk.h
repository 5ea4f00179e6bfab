// A chunk is a run of points that can be decoded by itself: the first as it is, and each other by how it
// differs from the one before.
#pragma once

#include "formats/common/cloud_binary.h"
#include "formats/laz/arithmetic.h"

// Where the parts of a record start; 0 for those that it lacks.
typedef struct {
    size_t size, time, colour, infrared, waveform, extra;
    // Version 3 of the layered code sends a point's colours and extra bytes through the wrong channel's
    // models, in a way that a reader must follow. Version 4 mends that.
    bool mixes_channels;
    const bool *wanted; // for each byte of a record
} LazItems;

typedef struct {
    const uint8_t *bytes;
    size_t size, count;
} LazChunk;

typedef struct {
    size_t (*state_bytes)(const LazItems *items);
    size_t (*most_models)(const LazItems *items);
    // `state` is zeroed, and the chunk is longer than a record. False if it is damaged.
    bool (*start)(void *state, const LazItems *items, LazChunk chunk, ModelArena *arena);
    // Writes the record after `last`. Bytes that are not wanted may be those of an earlier one.
    void (*next)(void *state, const uint8_t *last, uint8_t *record);
    // Whether the code is sound so far or, at the end, as a whole.
    bool (*is_sound)(const void *state, bool at_end);
} LazCodec;

extern const LazCodec laz_pointwise, laz_layered; // for point formats 0 to 5, and 6 to 10
