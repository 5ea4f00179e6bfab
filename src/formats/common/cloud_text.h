// A cloud whose points are lines of text.
#pragma once

#include "formats/common/record.h"

typedef struct {
    RecordLayout *layout;
    Text rows;
    Text header;      // skipped wherever it comes again, as in files that were joined
    int64_t declared; // how many points the file says that it has; -1 if it does not
    bool more_counts; // further count lines may add to that
} TextCloud;

enum { SAMPLED_ROWS = 256, SAMPLED_FIRST_ROWS = 32 };

// Picks the first rows and then some from all over the text, and returns how many. Of the layout it needs
// only the dialect.
size_t cloud_sample_rows(const TextCloud *cloud, Text rows[SAMPLED_ROWS]);

// The layout has x, y and z.
bool cloud_read_text(const TextCloud *cloud, const InputFile *input, Scene *scene, Error *error);
