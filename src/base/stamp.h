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

// Whether some program has the file open for writing. Only Linux tells, and only the file's owner; a
// network file system may say yes for no reason.
bool stamp_has_writer(const char *path);
