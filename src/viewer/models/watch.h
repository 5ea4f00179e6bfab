// Deciding when files that are being edited should be read again.
#pragma once

#include "base/folder.h"

#include <stdint.h>

#define WATCH_POLL_SECONDS 0.1

typedef struct {
    uint64_t read, seen; // digests of the files' stamps: when they were last read, and at the last look
    double seen_since, next_look;
    bool found; // all of them were there when they were read
} Watch;

// Call this just before reading the files, so that a save during the reading is not missed.
Watch watch_begin(const PathList *files);

// True once the files differ from what was read, are all there, and have stopped changing. It goes by
// their paths, so it follows a file that is replaced. `now` is in seconds.
bool watch_poll(Watch *watch, const PathList *files, double now);
