// Where the packed pages of one load wait: in memory, in the cache, or in a spill file that has no name and
// so goes when the process does. Any thread may use a store.
#pragma once

#include "base/disk.h"
#include "base/error.h"
#include "base/lock.h"
#include "paging/cache.h"
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// Packed bytes that have been put away.
typedef struct {
    const uint8_t *bytes; // if they are in memory
    uint64_t offset;
    uint32_t size, checksum;
    bool is_spilled;
} Blob;

typedef struct {
    Lock *lock; // over the rest, and over what changes in its archives
    Cache cache;
    Error trouble;  // why the cache takes no more; empty while it does
    int open_count; // of finished archives that keep a descriptor

    size_t memory, held_bytes; // what the load may use in all, and what `held` has
    uint8_t **held;
    size_t held_count, held_capacity;

    int spill;
    uint64_t spill_size;
} Store;

// Takes over the cache. Release the store even on failure.
bool store_init(Store *store, Cache cache, size_t memory, Error *error);
void store_release(Store *store);

// Puts away blobs that lie end to end, and have their sizes and checksums. It takes over `bytes`, after which
// PACKING_SLACK more can be read. Those that `prefer_disk` stay in memory only if there is no disk for them.
bool store_put(Store *store, uint8_t *bytes, Blob *blobs, size_t count, bool prefer_disk, Error *error);

// For a blob that is about to go to a disk: keeps a copy in memory too, while a small share of it lasts.
void store_keep_at_hand(Store *store, const uint8_t *bytes, Blob *blob);

size_t store_held_bytes(Store *store);

static inline size_t blobs_size(const Blob *blobs, size_t count) {
    size_t size = 0;
    for (size_t i = 0; i < count; i++) size += blobs[i].size;
    return size;
}

static inline void blobs_place(Blob *blobs, size_t count, uint64_t offset, bool is_spilled) {
    for (Blob *blob = blobs; blob < blobs + count; offset += blob++->size)
        blob->offset = offset, blob->is_spilled = is_spilled;
}
