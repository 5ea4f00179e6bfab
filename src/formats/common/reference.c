#include "formats/common/reference.h"

#include "base/memory.h"

#include <stdio.h>
#include <string.h>

enum { MOST_FOLDERS_KEPT = 8 }; // of a name's own, when looking for it near the model

static bool try_near(const InputFile *from, const char *subfolder, const char *name, char *path) {
    int folder_length = (int)(path_name(from->path) - from->path);
    int length = snprintf(path, REFERENCE_MAX_PATH, "%.*s%s%s", folder_length, from->path, subfolder, name);
    return length < REFERENCE_MAX_PATH &&
           folder_index_match_case(from->def->folders, path, (size_t)folder_length);
}

static bool search(const InputFile *from, const char *name, char *path) {
    char wanted[REFERENCE_MAX_PATH];
    if (snprintf(wanted, sizeof wanted, "%s", name) >= (int)sizeof wanted) return false;
    int folders = 0;
    for (char *c = wanted; *c; c++) {
        if (*c == '\\') *c = '/';
        folders += *c == '/';
    }
    if (wanted[0] == '/' && file_is_regular(wanted)) return memcpy(path, wanted, sizeof wanted);
    if (wanted[0] != '/' && try_near(from, "", wanted, path)) return true;
    for (const char *slash = strchr(wanted, '/'); slash; slash = strchr(slash + 1, '/'))
        if (--folders <= MOST_FOLDERS_KEPT && slash[1] != '/' && try_near(from, "", slash + 1, path))
            return true;
    return try_near(from, "textures/", path_name(wanted), path) ||
           try_near(from, "../textures/", path_name(wanted), path);
}

bool reference_find(const InputFile *input, const char *name, char path[REFERENCE_MAX_PATH]) {
    if (!search(input, name, path)) return false;
    if (input->def->referred) file_set_add(input->def->referred, path);
    return true;
}

static bool find_near_any(const InputFile *input, const char *name, char *path) {
    while (input && !reference_find(input, name, path)) input = input->parent;
    return input;
}

void reference_note(const InputFile *input, const char *name) {
    char path[REFERENCE_MAX_PATH];
    if (input->def->referred) find_near_any(input, name, path);
}

bool reference_open_sidecar(const InputFile *input, const char *ending, File *file) {
    const char *own = path_name(input->path), *dot = strrchr(own, '.');
    const size_t stems[] = {dot ? (size_t)(dot - own) : strlen(own), strlen(own)};
    for (size_t i = 0; i < COUNT_OF(stems); i++) {
        char name[REFERENCE_MAX_PATH], path[REFERENCE_MAX_PATH];
        snprintf(name, sizeof name, "%.*s.%s", (int)stems[i], own, ending);
        if (!try_near(input, "", name, path)) continue;
        if (input->def->referred) file_set_add(input->def->referred, path);
        Error ignored;
        return file_open_regular(file, path, load_file_def(input->def), &ignored);
    }
    return false;
}

static bool open_near(const InputFile *input, const char *name, FileDef def, File *file, Error *error) {
    *file = (File){0};
    char path[REFERENCE_MAX_PATH];
    bool near = find_near_any(input, name, path);
    bool ok =
        near ? file_open_regular(file, path, def, error) : error_set(error, "no such file near the model");
    return ok || error_prefix(error, "%s", name);
}

bool reference_open(const InputFile *input, const char *name, File *file, Error *error) {
    return open_near(input, name, load_file_def(input->def), file, error);
}

bool reference_map(const InputFile *input, const char *name, File *file, Error *error) {
    return open_near(input, name, load_mapped_def(input->def), file, error);
}
