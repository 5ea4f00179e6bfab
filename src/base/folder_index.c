#include "base/folder_index.h"

#include "base/file.h"
#include "base/lock.h"
#include "base/memory.h"

#include <dirent.h>
#include <limits.h>
#include <search.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

typedef struct {
    char *folder;
    struct dirent **entries; // by name, whatever its letter case
    int count;               // not above 0 if the folder cannot be read
} Listing;

struct FolderIndex {
    Lock *lock;
    void *tree; // of Listing
};

FolderIndex *folder_index_create(void) {
    FolderIndex *index = memory_zeroed(1, sizeof *index);
    if (index) index->lock = lock_create();
    if (index && index->lock) return index;
    free(index);
    return NULL;
}

static void destroy_listing(void *node) {
    Listing *listing = node;
    for (int i = 0; i < listing->count; i++) free(listing->entries[i]);
    free(listing->entries);
    free(listing->folder);
    free(listing);
}

void folder_index_destroy(FolderIndex *index) {
    if (!index) return;
    tdestroy(index->tree, destroy_listing);
    lock_destroy(index->lock);
    free(index);
}

static int compare_listings(const void *a, const void *b) {
    return strcmp(((const Listing *)a)->folder, ((const Listing *)b)->folder);
}

static int compare_entries(const struct dirent **a, const struct dirent **b) {
    return strcasecmp((*a)->d_name, (*b)->d_name);
}

static int compare_name_with_entry(const void *name, const void *entry) {
    return strcasecmp(name, (*(struct dirent *const *)entry)->d_name);
}

// A listing never changes once it is in the tree, so it may be read without the lock.
static const Listing *find_listing(FolderIndex *index, char *folder) {
    Listing **found = tfind(&(Listing){.folder = folder}, &index->tree, compare_listings);
    if (found) return *found;
    Listing *listing = memory_zeroed(1, sizeof *listing);
    if (!listing) return NULL;
    listing->folder = strdup(folder);
    listing->count = scandir(folder, &listing->entries, NULL, compare_entries);
    if (listing->folder && tsearch(listing, &index->tree, compare_listings)) return listing;
    destroy_listing(listing);
    return NULL;
}

// `name` is the last component of `path`.
static bool match_name(FolderIndex *index, const char *path, char *name) {
    if (access(path, F_OK) == 0) return true;
    char folder[PATH_MAX];
    snprintf(folder, sizeof folder, "%.*s.", (int)(name - path), path);
    lock_take(index->lock);
    const Listing *listing = find_listing(index, folder);
    lock_give(index->lock);
    if (!listing || listing->count <= 0) return false;
    struct dirent **entry = bsearch(name, listing->entries, (size_t)listing->count, sizeof(struct dirent *),
                                    compare_name_with_entry);
    if (entry) memcpy(name, (*entry)->d_name, strlen(name) + 1);
    return entry;
}

bool folder_index_match_case(FolderIndex *index, char *path, size_t known) {
    if (file_is_regular(path)) return true;
    char *name = path + known;
    for (char *slash; (slash = strchr(name, '/')); name = slash + 1) {
        *slash = '\0';
        bool found = match_name(index, path, name);
        *slash = '/';
        if (!found) return false;
    }
    return match_name(index, path, name) && file_is_regular(path);
}
