#include "base/folder.h"

#include "base/file.h"
#include "base/memory.h"

#include <dirent.h>
#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

bool folder_exists(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

static bool list_files(const char *folder, bool (*accept)(const char *path), bool is_deep, PathList *list,
                       Error *error) {
    struct dirent **entries;
    int count = scandir(folder, &entries, NULL, versionsort);
    if (count < 0) return error_set(error, "%s: %s", folder, strerror(errno));
    const char *separator = folder[strlen(folder) - 1] == '/' ? "" : "/";
    bool ok = true;
    for (int i = 0; i < count; i++) {
        char path[PATH_MAX + NAME_MAX + 2];
        snprintf(path, sizeof path, "%s%s%s", folder, separator, entries[i]->d_name);
        if (ok && entries[i]->d_name[0] != '.' && accept(path) && file_is_regular(path))
            ok = path_list_add(list, path, error);
        struct stat status;
        if (ok && is_deep && entries[i]->d_name[0] != '.' && lstat(path, &status) == 0 &&
            S_ISDIR(status.st_mode))
            ok = list_files(path, accept, true, list, error);
        free(entries[i]);
    }
    free(entries);
    return ok;
}

bool folder_list(const char *folder, bool (*accept)(const char *path), PathList *list, Error *error) {
    return list_files(folder, accept, false, list, error);
}

bool folder_list_deep(const char *folder, bool (*accept)(const char *path), PathList *list, Error *error) {
    return list_files(folder, accept, true, list, error);
}

bool path_list_add(PathList *list, const char *path, Error *error) {
    if (!ARRAY_RESERVE(list->paths, list->capacity, list->count + 1)) return error_out_of_memory(error);
    list->paths[list->count] = memory_copy(path, strlen(path) + 1, 1);
    if (!list->paths[list->count]) return error_out_of_memory(error);
    list->count++;
    return true;
}

void path_list_release(PathList *list) {
    for (size_t i = 0; i < list->count; i++) free(list->paths[i]);
    free(list->paths);
    *list = (PathList){0};
}
