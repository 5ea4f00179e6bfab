#include "base/file_set.h"

#include "base/lock.h"
#include "base/memory.h"

#include <search.h>
#include <stdint.h>
#include <string.h>
#include <sys/stat.h>

typedef struct {
    uint64_t device, inode;
} Identity;

struct FileSet {
    Lock *lock;
    void *tree; // of Identity
    bool overflowed;
};

FileSet *file_set_create(void) {
    FileSet *set = memory_zeroed(1, sizeof *set);
    if (set) set->lock = lock_create();
    if (set && set->lock) return set;
    free(set);
    return NULL;
}

void file_set_destroy(FileSet *set) {
    if (!set) return;
    tdestroy(set->tree, free);
    lock_destroy(set->lock);
    free(set);
}

static int compare_identities(const void *a, const void *b) { return memcmp(a, b, sizeof(Identity)); }

static bool identify(const char *path, Identity *identity) {
    struct stat status;
    if (stat(path, &status) != 0) return false;
    *identity = (Identity){status.st_dev, status.st_ino};
    return true;
}

void file_set_add(FileSet *set, const char *path) {
    Identity identity;
    if (!identify(path, &identity)) return;
    Identity *copy = memory_copy(&identity, 1, sizeof identity);
    lock_take(set->lock);
    Identity **kept = copy ? tsearch(copy, &set->tree, compare_identities) : NULL;
    set->overflowed |= !kept;
    if (!kept || *kept != copy) free(copy);
    lock_give(set->lock);
}

bool file_set_holds(FileSet *set, const char *path) {
    Identity identity;
    if (!identify(path, &identity)) return false;
    lock_take(set->lock);
    bool holds = set->overflowed || tfind(&identity, &set->tree, compare_identities);
    lock_give(set->lock);
    return holds;
}
