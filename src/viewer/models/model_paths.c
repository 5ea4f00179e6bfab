#include "viewer/models/model_paths.h"

#include "base/file.h"
#include "base/printable.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// Adds the model that lies `direction` places from the one called `name`. If there is none of that name,
// going forward starts at the first, and going back at the last.
static bool add_from_folder(ModelPaths *paths, const char *folder, const char *name, int direction,
                            Error *error) {
    PathList models = {0};
    bool ok = folder_list(folder, load_suits_browsing, &models, error);
    if (ok && models.count > 0) {
        size_t chosen = direction > 0 ? 0 : models.count - 1;
        for (size_t i = 0; i < models.count; i++)
            if (strcmp(path_name(models.paths[i]), name) == 0)
                chosen = (i + models.count + direction) % models.count;
        ok = path_list_add(&paths->files, models.paths[chosen], error);
    } else if (ok) {
        ok = error_set(error, "%s: there is no model in this folder", folder);
    }
    path_list_release(&models);
    return ok;
}

static bool add_folder(ModelPaths *paths, const char *folder, FileMode mode, Error *error) {
    size_t before = paths->files.count;
    if (mode == FILES_ALL && !folder_list(folder, load_suits_browsing, &paths->files, error)) return false;
    return paths->files.count > before || add_from_folder(paths, folder, "", 1, error);
}

bool model_paths_from(ModelPaths *paths, const char *const *names, size_t count, FileMode mode,
                      Error *error) {
    *paths = (ModelPaths){0};
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++)
        ok = folder_exists(names[i]) ? add_folder(paths, names[i], mode, error)
                                     : path_list_add(&paths->files, names[i], error);
    if (!ok) model_paths_release(paths);
    return ok;
}

bool model_paths_copy(ModelPaths *copy, const ModelPaths *paths, Error *error) {
    bool ok = model_paths_from(copy, (const char *const *)paths->files.paths, paths->files.count,
                               FILES_SINGLE, error);
    copy->scene = paths->scene;
    return ok;
}

bool model_paths_neighbour(ModelPaths *neighbour, const ModelPaths *paths, int direction, Error *error) {
    *neighbour = (ModelPaths){0};
    if (paths->files.count == 0) return error_set(error, "Open a file to browse its folder");
    const char *path = paths->files.paths[0], *name = path_name(path);
    char *folder = name == path ? strdup(".") : strndup(path, (size_t)(name - path));
    bool ok =
        folder ? add_from_folder(neighbour, folder, name, direction, error) : error_out_of_memory(error);
    free(folder);
    if (!ok) model_paths_release(neighbour);
    return ok;
}

void model_paths_release(ModelPaths *paths) { path_list_release(&paths->files); }

bool model_paths_equal(const ModelPaths *a, const ModelPaths *b) {
    if (a->files.count != b->files.count) return false;
    for (size_t i = 0; i < a->files.count; i++)
        if (strcmp(a->files.paths[i], b->files.paths[i]) != 0) return false;
    return a->files.count > 0 || a->scene == b->scene;
}

bool model_paths_are_piped(const ModelPaths *paths) {
    for (size_t i = 0; i < paths->files.count; i++)
        if (strcmp(paths->files.paths[i], "-") == 0) return true;
    return false;
}

static const char *first_name(const ModelPaths *paths) {
    if (paths->files.count == 0) return builtin_names[paths->scene];
    return strcmp(paths->files.paths[0], "-") == 0 ? "stdin" : path_name(paths->files.paths[0]);
}

ModelName model_paths_name(const ModelPaths *paths) {
    ModelName name;
    if (paths->files.count > 1)
        snprintf(name.text, sizeof name.text, "%.255s and %zu more", first_name(paths),
                 paths->files.count - 1);
    else
        snprintf(name.text, sizeof name.text, "%.255s", first_name(paths));
    printable_clean(name.text);
    return name;
}

ModelName model_paths_stem(const ModelPaths *paths) {
    ModelName stem;
    // Short enough for a file name that adds to it.
    snprintf(stem.text, sizeof stem.text, "%.200s", first_name(paths));
    char *dot = strrchr(stem.text, '.');
    if (dot) *dot = '\0';
    printable_clean(stem.text);
    return stem;
}
