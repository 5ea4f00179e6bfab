#include "paging/cache.h"

#include "base/disk.h"
#include "base/error.h"
#include "base/file.h"
#include "base/folder.h"
#include "base/memory.h"
#include "base/vec.h"
#include <errno.h>
#include <inttypes.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define USUAL_LIMIT ((uint64_t)50 << 30)

enum { KEY_DIGITS = 16 };
static const char whole_suffix[] = ".pages", part_suffix[] = ".part-XXXXXX";

typedef struct CacheEntry {
    uint64_t key;
    DiskFacts facts;
} CacheEntry;

// The XDG Base Directory Specification says to ignore a path that is relative.
static char *usual_folder(void) {
    const char *base = getenv("XDG_CACHE_HOME"), *home = getenv("HOME");
    bool has_base = base && *base == '/';
    if (!has_base && !(home && *home == '/')) return NULL;
    CachePath path;
    snprintf(path.text, sizeof path.text, "%s%s/swoop", has_base ? base : home, has_base ? "" : "/.cache");
    return strdup(path.text);
}

Cache cache_create(const char *folder, uint64_t limit) {
    return (Cache){.folder = folder ? path_make_absolute(folder) : usual_folder(),
                   .limit = limit ? limit : USUAL_LIMIT,
                   .start = disk_now()};
}

void cache_release(Cache *cache) {
    free(cache->folder);
    free(cache->entries);
}

static CachePath path_of(const Cache *cache, uint64_t key, const char *suffix) {
    CachePath path;
    snprintf(path.text, sizeof path.text, "%s/%0*" PRIx64 "%s", cache->folder, KEY_DIGITS, key, suffix);
    return path;
}

CachePath cache_path(const Cache *cache, uint64_t key) { return path_of(cache, key, whole_suffix); }

int cache_begin_file(const Cache *cache, uint64_t key, CachePath *path) {
    *path = path_of(cache, key, part_suffix);
    return disk_make_folder(cache->folder) ? disk_create(path->text) : NO_DESCRIPTOR;
}

static const char *suffix_of(const char *path) {
    const char *name = path_name(path);
    return strspn(name, "0123456789abcdef") == KEY_DIGITS ? name + KEY_DIGITS : "";
}

static bool is_part(const char *path) {
    const char *suffix = suffix_of(path);
    return strlen(suffix) == strlen(part_suffix) &&
           strncmp(suffix, part_suffix, strcspn(part_suffix, "X")) == 0;
}

// The user may have named a folder that holds other files too.
static bool is_ours(const char *path) { return is_part(path) || strcmp(suffix_of(path), whole_suffix) == 0; }

static int newer_first(const void *a, const void *b) {
    return compare_doubles(&((const CacheEntry *)b)->facts.modified,
                           &((const CacheEntry *)a)->facts.modified);
}

// It also clears away what killed builds have left.
static void list_entries(Cache *cache) {
    cache->is_listed = true;
    PathList list = {0};
    Error ignored;
    if (folder_list(cache->folder, is_ours, &list, &ignored))
        cache->entries = memory_array(list.count, sizeof *cache->entries);
    for (size_t i = 0; cache->entries && i < list.count; i++) {
        const char *path = list.paths[i];
        if (is_part(path) && disk_is_abandoned(path)) remove(path);
        DiskFacts facts = disk_facts(path);
        cache->bytes += facts.size;
        if (!is_part(path))
            cache->entries[cache->entry_count++] = (CacheEntry){strtoull(path_name(path), NULL, 16), facts};
    }
    if (cache->entries) qsort(cache->entries, cache->entry_count, sizeof *cache->entries, newer_first);
    path_list_release(&list);
}

bool cache_make_room(Cache *cache, uint64_t bytes) {
    if (!cache->is_listed) list_entries(cache);
    while (cache->bytes + bytes > cache->limit && cache->entry_count > 0) {
        const CacheEntry *oldest = &cache->entries[--cache->entry_count];
        CachePath path = cache_path(cache, oldest->key);
        if (disk_facts(path.text).modified < cache->start && (remove(path.text) == 0 || errno == ENOENT))
            cache->bytes -= oldest->facts.size;
    }
    if (cache->bytes + bytes > cache->limit) return false;
    cache->bytes += bytes;
    return true;
}
