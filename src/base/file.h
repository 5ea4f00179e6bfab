// A whole file in memory.
#pragma once

#include "base/error.h"
#include "base/mapping.h"

#include <stddef.h>
#include <stdint.h>
#include <time.h>

typedef struct {
    const uint8_t *bytes; // not terminated
    size_t size;

    Mapping *mapping; // NULL if the bytes are a copy, and then the rest is unused
    int descriptor;
    struct timespec modified; // when it was opened
} File;

typedef struct {
    uint64_t max_bytes; // 0 for no limit
    // A large file is mapped rather than copied. Its bytes then change if another program writes to it, so
    // the caller must stay in bounds whatever it finds on a second look, and end with file_check_unchanged().
    bool may_map;
    size_t companions; // files that are opened with it, and count towards being large
} FileDef;

// Opens a file that the user named: a pipe will do, and "-" is standard input. The message gives the cause
// but not the path.
bool file_open(File *file, const char *path, FileDef def, Error *error);
// The same for a path that came from another file, which must not make us wait on a pipe or read a device.
bool file_open_regular(File *file, const char *path, FileDef def, Error *error);
// On the thread that opened it.
void file_close(File *file);

// Fails if the file has been written to since it was opened, so that what was read cannot be trusted. One
// that was deleted, or replaced by renaming another, is still whole. `error` is untouched otherwise.
bool file_check_unchanged(const File *file, Error *error);

// Takes a part of a mapped file out of the process's resident memory. It can still be read.
void file_evict(const void *mapped_bytes, size_t size);

// Starts fetching a file's first and last bytes from the disk, and does not wait for them. Touching them
// through a mapping would wait, and would fetch far more.
void file_prefetch_ends(const char *path);

// Fails with the message that file_open() gives for a file past `max_bytes`.
bool file_check_size(uint64_t size, uint64_t max_bytes, Error *error);

// A copy that does not depend on the working directory, to free(). NULL when out of memory.
char *path_make_absolute(const char *path);

bool file_is_regular(const char *path);
// Whether both paths lead to one existing file, by whatever links.
bool file_is_same(const char *path, const char *other);

// What follows the last slash, and what follows the last dot of that ("" if there is none).
const char *path_name(const char *path);
const char *path_extension(const char *path);
