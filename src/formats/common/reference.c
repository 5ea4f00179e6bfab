#include "formats/common/reference.h"

#include <stdio.h>
#include <string.h>

enum { MOST_FOLDERS_KEPT = 8 }; // of a name's own, when looking for it near the model

static bool try_near(const char *from, const char *subfolder, const char *name, char *path) {
    int folder_length = (int)(path_name(from) - from);
    int length = snprintf(path, REFERENCE_MAX_PATH, "%.*s%s%s", folder_length, from, subfolder, name);
    return length < REFERENCE_MAX_PATH && file_match_case(path, (size_t)folder_length);
}

bool reference_find(const char *from, const char *name, char path[REFERENCE_MAX_PATH]) {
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

static bool open_near(const InputFile *input, const char *name, FileDef def, File *file, Error *error) {
    *file = (File){0};
    char path[REFERENCE_MAX_PATH];
    const InputFile *near = input;
    while (near && !reference_find(near->path, name, path)) near = near->parent;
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
