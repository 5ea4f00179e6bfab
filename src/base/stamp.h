// Telling that a file has changed, without reading it.
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    bool exists;
    uint64_t digest; // of its identity, size and times, so replacing it changes this just as writing does
} Stamp;

// Follows symbolic links.
Stamp stamp_of(const char *path);
