// The files in a folder.
#pragma once

#include "base/error.h"

#include <stddef.h>

typedef struct {
    char **paths; // each starts with the folder's path
    size_t count, capacity;
} PathList;

bool folder_exists(const char *path);

// Appends the regular files for which accept(path) holds, such as load_suits_browsing, in the order of
// their names, with "part2" before "part10". Leaves out hidden files and does not enter subfolders.
bool folder_list(const char *folder, bool (*accept)(const char *path), PathList *list, Error *error);

// The same, and then those of its subfolders. It follows no link to a folder, which could form a loop.
bool folder_list_deep(const char *folder, bool (*accept)(const char *path), PathList *list, Error *error);
// Appends a copy.
bool path_list_add(PathList *list, const char *path, Error *error);
void path_list_release(PathList *list);
