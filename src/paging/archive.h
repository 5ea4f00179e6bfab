// The blobs of one source. In the cache they are one file: the blobs in any order, an index that its maker
// defines, and a trailer. Nothing is read from it without a checksum, and whatever the cache cannot take goes
// to the store instead.
#pragma once

#include "paging/store.h"

#include "base/error.h"
#include "base/packet.h"
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// Any thread may put and get.
typedef struct {
    Store *store;
    uint64_t key;
    bool is_large; // it would not fit in memory, or is worth keeping
    uint32_t index_checksum;

    int descriptor;  // NO_DESCRIPTOR: the file, if there is one, is opened for each blob
    char *part_path; // while it is being written
    uint64_t size;
    bool is_whole; // it has every blob so far
} Archive;

static inline Archive archive_none(Store *store) {
    return (Archive){.store = store, .descriptor = NO_DESCRIPTOR};
}

// Whether the cache has it. The index is then ready for reading, and for the caller to release.
bool archive_open(Archive *archive, uint64_t key, Packet *index);

void archive_begin(Archive *archive, uint64_t key, bool is_large);

// As store_put(), but it works out the checksums.
bool archive_put(Archive *archive, uint8_t *bytes, Blob *blobs, size_t count, Error *error);

// Leaves it in the cache, if it is whole.
void archive_commit(Archive *archive, const Packet *index);

// The blob's bytes with PACKING_SLACK more, or NULL if they are lost or damaged. Free `*copy` afterwards.
const uint8_t *archive_get(Archive *archive, const Blob *blob, uint8_t **copy);

void archive_release(Archive *archive);

// Its place in an index.
void packet_blobs(Packet *packet, Blob **blobs, size_t count);
