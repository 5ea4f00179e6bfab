#include "paging/store.h"
#include "geometry/pages/bit_packing.h"

#include "base/disk.h"
#include "base/error.h"
#include "base/lock.h"
#include "base/memory.h"
#include "paging/cache.h"
#include <errno.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

bool store_init(Store *store, Cache cache, size_t memory, Error *error) {
    *store = (Store){.lock = lock_create(), .cache = cache, .memory = memory, .spill = NO_DESCRIPTOR};
    return store->lock || error_out_of_memory(error);
}

void store_release(Store *store) {
    for (size_t i = 0; i < store->held_count; i++) free(store->held[i]);
    free(store->held);
    disk_close(store->spill);
    cache_release(&store->cache);
    lock_destroy(store->lock);
}

// /tmp comes last, since it is often memory itself.
static int create_spill(void) {
    const char *const folders[] = {getenv("TMPDIR"), "/var/tmp", "/tmp"};
    for (size_t i = 0; i < COUNT_OF(folders); i++) {
        if (!folders[i] || !*folders[i]) continue;
        CachePath path;
        snprintf(path.text, sizeof path.text, "%s/swoop-XXXXXX", folders[i]);
        int descriptor = disk_create(path.text);
        if (descriptor == NO_DESCRIPTOR) continue;
        remove(path.text);
        return descriptor;
    }
    return NO_DESCRIPTOR;
}

static bool spill(Store *store, const uint8_t *bytes, Blob *blobs, size_t count) {
    size_t size = blobs_size(blobs, count);
    lock_take(store->lock);
    if (store->spill == NO_DESCRIPTOR) store->spill = create_spill();
    int descriptor = store->spill;
    uint64_t offset = store->spill_size;
    store->spill_size += size;
    lock_give(store->lock);
    blobs_place(blobs, count, offset, true);
    return descriptor != NO_DESCRIPTOR && disk_write(descriptor, offset, bytes, size);
}

// A copy, since the original has room to spare.
static bool hold(Store *store, const uint8_t *bytes, Blob *blobs, size_t count, size_t most) {
    size_t size = blobs_size(blobs, count) + PACKING_SLACK;
    lock_take(store->lock);
    bool fits = store->held_bytes + size <= most &&
                ARRAY_RESERVE(store->held, store->held_capacity, store->held_count + 1);
    uint8_t *copy = fits ? malloc(size) : NULL;
    if (copy) store->held[store->held_count++] = copy, store->held_bytes += size;
    lock_give(store->lock);
    if (!copy) return false;
    memcpy(copy, bytes, size);
    for (Blob *blob = blobs; blob < blobs + count; copy += blob++->size) blob->bytes = copy;
    return true;
}

bool store_put(Store *store, uint8_t *bytes, Blob *blobs, size_t count, bool prefer_disk, Error *error) {
    bool ok = (!prefer_disk && hold(store, bytes, blobs, count, store->memory / 4)) ||
              spill(store, bytes, blobs, count);
    int cause = errno;
    ok = ok || hold(store, bytes, blobs, count, store->memory / 2) ||
         error_set(error,
                   "it does not fit in memory, nor in a temporary file: %s; --memory, --cache-dir or TMPDIR "
                   "can make room",
                   strerror(cause));
    free(bytes);
    return ok;
}

void store_keep_at_hand(Store *store, const uint8_t *bytes, Blob *blob) {
    hold(store, bytes, blob, 1, store->memory / 8);
}

size_t store_held_bytes(Store *store) {
    lock_take(store->lock);
    size_t bytes = store->held_bytes;
    lock_give(store->lock);
    return bytes;
}
