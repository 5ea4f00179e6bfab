// The folder in which prepared pages wait for the next run: a file for each source, named by a key.
// Other swoops may be using it too. One thread at a time may use a Cache.
#pragma once

#include <limits.h>

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
    char text[PATH_MAX];
} CachePath;

// Zeroed but for the first three.
typedef struct {
    char *folder; // owned; NULL if there is none
    uint64_t limit;
    double start; // by disk_now(). Files that have been used since are not dropped

    bool is_listed;
    struct CacheEntry *entries; // the most recently used first
    size_t entry_count;
    uint64_t bytes;
} Cache;

// `folder` may be NULL for the usual one, and `limit` 0.
Cache cache_create(const char *folder, uint64_t limit);
void cache_release(Cache *cache);

CachePath cache_path(const Cache *cache, uint64_t key);

// A file under a name that no reader looks for, to be renamed when it is whole. Returns its descriptor, or
// NO_DESCRIPTOR with the cause in errno.
int cache_begin_file(const Cache *cache, uint64_t key, CachePath *path);

// Makes room for more bytes, by dropping the files that were used least recently. False if that is not
// enough.
bool cache_make_room(Cache *cache, uint64_t bytes);
