#include "paging/archive.h"
#include "geometry/pages/bit_packing.h"

#include <libdeflate.h>

#include "base/disk.h"
#include "base/error.h"
#include "base/lock.h"
#include "base/memory.h"
#include "base/packet.h"
#include "paging/cache.h"
#include <errno.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// Thousands of tiles would use up the descriptors that a process may have.
enum { MOST_KEPT_OPEN = 64 };

typedef struct {
    uint64_t key;
    uint32_t index_size, index_checksum;
} Trailer;

static uint32_t checksum_of(const uint8_t *bytes, size_t size) { return libdeflate_crc32(0, bytes, size); }

static uint8_t *read_checked(int descriptor, const Blob *blob) {
    uint8_t *bytes = malloc((size_t)blob->size + PACKING_SLACK);
    if (bytes && disk_read(descriptor, blob->offset, bytes, blob->size) &&
        checksum_of(bytes, blob->size) == blob->checksum) {
        memset(bytes + blob->size, 0, PACKING_SLACK);
        return bytes;
    }
    free(bytes);
    return NULL;
}

static void close_if_one_of_many(Archive *archive) {
    lock_take(archive->store->lock);
    if (archive->store->open_count < MOST_KEPT_OPEN) {
        archive->store->open_count++;
    } else {
        disk_close(archive->descriptor);
        archive->descriptor = NO_DESCRIPTOR;
    }
    lock_give(archive->store->lock);
}

bool archive_open(Archive *archive, uint64_t key, Packet *index) {
    const Cache *cache = &archive->store->cache;
    int descriptor = cache->folder ? disk_open(cache_path(cache, key).text) : NO_DESCRIPTOR;
    if (descriptor == NO_DESCRIPTOR) return false;
    uint64_t size = disk_size(descriptor);
    Trailer trailer = {0};
    bool is_ours = size >= sizeof trailer &&
                   disk_read(descriptor, size - sizeof trailer, &trailer, sizeof trailer) &&
                   trailer.key == key && trailer.index_size <= size - sizeof trailer;
    Blob blob = {.offset = size - sizeof trailer - trailer.index_size,
                 .size = trailer.index_size,
                 .checksum = trailer.index_checksum};
    *index = (Packet){
        .bytes = is_ours ? read_checked(descriptor, &blob) : NULL, .size = blob.size, .is_reading = true};
    if (!index->bytes) {
        disk_close(descriptor);
        return false;
    }
    disk_touch(descriptor);
    *archive = (Archive){
        .store = archive->store, .key = key, .index_checksum = blob.checksum, .descriptor = descriptor};
    close_if_one_of_many(archive);
    return true;
}

// With the lock. `cause` is an errno, or 0 for the cache's own limit.
static void give_up(Archive *archive, int cause) {
    Store *store = archive->store;
    archive->is_whole = false;
    if (!*store->trouble.message)
        error_set(&store->trouble, "the cache in %s cannot keep it: %s", store->cache.folder,
                  cause ? strerror(cause) : "it is larger than --cache-size");
}

void archive_begin(Archive *archive, uint64_t key, bool is_large) {
    Store *store = archive->store;
    *archive = (Archive){.store = store, .key = key, .is_large = is_large, .descriptor = NO_DESCRIPTOR};
    lock_take(store->lock);
    if (is_large && store->cache.folder && !*store->trouble.message) {
        CachePath path;
        archive->descriptor = cache_begin_file(&store->cache, key, &path);
        archive->part_path = archive->descriptor == NO_DESCRIPTOR ? NULL : strdup(path.text);
        archive->is_whole = archive->part_path;
        if (!archive->is_whole) give_up(archive, errno);
    }
    lock_give(store->lock);
}

// Left to itself, the system would write gigabytes just when the user starts to fly.
static void start_writing(const Archive *archive, uint64_t begin, uint64_t end) {
    enum { STEP = 8 << 20 };
    if (end / STEP > begin / STEP)
        disk_start_writing(archive->descriptor, begin / STEP * STEP, (end / STEP - begin / STEP) * STEP);
}

static bool append(Archive *archive, const void *bytes, size_t size, uint64_t *offset) {
    Store *store = archive->store;
    lock_take(store->lock);
    if (archive->is_whole && !cache_make_room(&store->cache, size)) give_up(archive, 0);
    bool has_room = archive->is_whole;
    *offset = archive->size;
    archive->size += size;
    lock_give(store->lock);
    if (!has_room || disk_write(archive->descriptor, *offset, bytes, size)) return has_room;
    int cause = errno;
    lock_take(store->lock);
    give_up(archive, cause);
    lock_give(store->lock);
    return false;
}

bool archive_put(Archive *archive, uint8_t *bytes, Blob *blobs, size_t count, Error *error) {
    size_t size = 0;
    for (Blob *blob = blobs; blob < blobs + count; size += blob++->size)
        blob->checksum = checksum_of(bytes + size, blob->size);
    uint64_t offset;
    if (!append(archive, bytes, size, &offset))
        return store_put(archive->store, bytes, blobs, count, archive->is_large, error);
    start_writing(archive, offset, offset + size);
    blobs_place(blobs, count, offset, false);
    free(bytes);
    return true;
}

// There is no fsync(): after a power cut the checksums fail, and it is built again.
void archive_commit(Archive *archive, const Packet *index) {
    if (!archive->part_path) return;
    archive->index_checksum = checksum_of(index->bytes, index->size);
    Trailer trailer = {archive->key, (uint32_t)index->size, archive->index_checksum};
    uint64_t offset;
    if (index->state == PACKET_SOUND && append(archive, index->bytes, index->size, &offset) &&
        append(archive, &trailer, sizeof trailer, &offset) &&
        rename(archive->part_path, cache_path(&archive->store->cache, archive->key).text) == 0) {
        disk_start_writing(archive->descriptor, 0, archive->size);
        close_if_one_of_many(archive);
    } else {
        remove(archive->part_path);
    }
    free(archive->part_path);
    archive->part_path = NULL;
}

const uint8_t *archive_get(Archive *archive, const Blob *blob, uint8_t **copy) {
    *copy = NULL;
    if (blob->bytes) return blob->bytes;
    Store *store = archive->store;
    lock_take(store->lock);
    int kept = blob->is_spilled ? store->spill : archive->descriptor;
    int own = kept == NO_DESCRIPTOR ? disk_open(cache_path(&store->cache, archive->key).text)
                                    : disk_duplicate(kept);
    lock_give(store->lock);
    *copy = read_checked(own, blob);
    disk_close(own);
    return *copy;
}

void archive_release(Archive *archive) {
    if (archive->part_path) remove(archive->part_path);
    free(archive->part_path);
    disk_close(archive->descriptor);
    *archive = archive_none(archive->store);
}

void packet_blobs(Packet *packet, Blob **blobs, size_t count) {
    if (packet->is_reading && packet_require(packet, count <= packet->size))
        *blobs = memory_zeroed(count, sizeof **blobs);
    if (count == 0 || !packet_require(packet, *blobs)) return;
    for (Blob *blob = *blobs; blob < *blobs + count; blob++) {
        PACKET_VALUE(packet, blob->offset);
        PACKET_VALUE(packet, blob->size);
        PACKET_VALUE(packet, blob->checksum);
    }
}
