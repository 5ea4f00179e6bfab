#include "viewer/source.h"

#include "base/file.h"
#include "base/printable.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// Adds the model that lies `direction` places from the one called `name`. If there is none of that name,
// going forward starts at the first, and going back at the last.
static bool add_from_folder(Source *source, const char *folder, const char *name, int direction,
                            Error *error) {
    PathList models = {0};
    bool ok = folder_list(folder, load_suits_browsing, &models, error);
    if (ok && models.count > 0) {
        size_t chosen = direction > 0 ? 0 : models.count - 1;
        for (size_t i = 0; i < models.count; i++)
            if (strcmp(path_name(models.paths[i]), name) == 0)
                chosen = (i + models.count + direction) % models.count;
        ok = path_list_add(&source->files, models.paths[chosen], error);
    } else if (ok) {
        ok = error_set(error, "%s: there is no model in this folder", folder);
    }
    path_list_release(&models);
    return ok;
}

bool source_from_paths(Source *source, const char *const *paths, size_t count, Error *error) {
    *source = (Source){0};
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++)
        ok = folder_exists(paths[i]) ? add_from_folder(source, paths[i], "", 1, error)
                                     : path_list_add(&source->files, paths[i], error);
    if (!ok) source_release(source);
    return ok;
}

bool source_copy(Source *copy, const Source *source, Error *error) {
    bool ok = source_from_paths(copy, (const char *const *)source->files.paths, source->files.count, error);
    copy->scene = source->scene;
    return ok;
}

bool source_neighbour(Source *neighbour, const Source *source, int direction, Error *error) {
    *neighbour = (Source){0};
    if (source->files.count == 0) return error_set(error, "Open a file to browse its folder");
    const char *path = source->files.paths[0], *name = path_name(path);
    char *folder = name == path ? strdup(".") : strndup(path, (size_t)(name - path));
    bool ok =
        folder ? add_from_folder(neighbour, folder, name, direction, error) : error_out_of_memory(error);
    free(folder);
    if (!ok) source_release(neighbour);
    return ok;
}

void source_release(Source *source) { path_list_release(&source->files); }

bool source_equals(const Source *a, const Source *b) {
    if (a->files.count != b->files.count) return false;
    for (size_t i = 0; i < a->files.count; i++)
        if (strcmp(a->files.paths[i], b->files.paths[i]) != 0) return false;
    return a->files.count > 0 || a->scene == b->scene;
}

bool source_is_piped(const Source *source) {
    for (size_t i = 0; i < source->files.count; i++)
        if (strcmp(source->files.paths[i], "-") == 0) return true;
    return false;
}

static const char *first_name(const Source *source) {
    if (source->files.count == 0) return builtin_names[source->scene];
    return strcmp(source->files.paths[0], "-") == 0 ? "stdin" : path_name(source->files.paths[0]);
}

SourceName source_name(const Source *source) {
    SourceName name;
    if (source->files.count > 1)
        snprintf(name.text, sizeof name.text, "%.255s and %zu more", first_name(source),
                 source->files.count - 1);
    else
        snprintf(name.text, sizeof name.text, "%.255s", first_name(source));
    printable_clean(name.text);
    return name;
}

SourceName source_stem(const Source *source) {
    SourceName stem;
    // Short enough for a file name that adds to it.
    snprintf(stem.text, sizeof stem.text, "%.200s", first_name(source));
    char *dot = strrchr(stem.text, '.');
    if (dot) *dot = '\0';
    printable_clean(stem.text);
    return stem;
}
