// Telling that a file has changed, without reading it.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
    bool exists;
    uint64_t digest; // of its identity, size and times, so replacing it changes this just as writing does
} Stamp;

// Follows symbolic links.
Stamp stamp_of(const char *path);

// Mixes bytes into a digest, which may start at 0: FNV-1a. It tells accidents apart, not forgeries.
uint64_t digest_add(uint64_t digest, const void *bytes, size_t size);
#define DIGEST_ADD(digest, value) ((digest) = digest_add(digest, &(value), sizeof(value)))
