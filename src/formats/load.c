#include "formats/load.h"

#include "base/file.h"
#include "formats/common/text.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_INCLUDE_DEPTH = 16, MAX_INCLUDED_FILES = 4096 };

bool input_consume(const InputFile *input, const void *bytes, size_t size) {
    if (input->mapped) file_evict(bytes, size);
    return progress_advance(input->def->progress, size);
}

bool input_check_cancelled(const InputFile *input, Error *error) {
    return !progress_cancelled(input->def->progress) || error_set(error, "cancelled");
}

static bool has_primitives(const Scene *scene) {
    for (size_t i = 0; i < scene->instance_count; i++) {
        const Mesh *mesh = &scene->meshes[scene->instances[i].mesh];
        if (mesh->primitive_count > 0 && (mesh->deforms || !bounds_is_empty(mesh->bounds))) return true;
    }
    return false;
}

static bool read_into(const InputFile *input, Scene *scene, Error *error) {
    if (input->size == 0) return error_set(error, "the file is empty");
    const Reader *reader = reader_choose(input, error);
    if (!reader) return false;
    scene->format = reader->info.name;
    progress_begin(input->def->progress, "reading", input->size);
    if (!reader->read(input, scene, error) || !input_check_cancelled(input, error)) return false;
    return has_primitives(scene) || error_set(error, "the file holds nothing to draw");
}

static Scene *fail(const char *path, Error *error) {
    error_prefix(error, "%s", strcmp(path, "-") == 0 ? "standard input" : path);
    return NULL;
}

static Scene *read_input(InputFile input, Error *error) {
    size_t included_count = 0;
    input.included_count = input.parent ? input.parent->included_count : &included_count;
    Scene *scene = scene_create();
    char *copy = NULL;
    bool ok = scene ? text_make_utf8(&input, &copy, error) && read_into(&input, scene, error)
                    : error_out_of_memory(error);
    free(copy);
    if (!ok) {
        scene_destroy(scene);
        return fail(input.path, error);
    }
    scene_pose(scene, 0, 0, input.def->pool);
    return scene;
}

static Scene *read_and_close(File *file, InputFile input, Error *error) {
    input.bytes = file->bytes;
    input.size = file->size;
    input.mapped = file->mapping;
    Scene *scene = read_input(input, error);
    // If so, that is also the cause of any fault that the reader found.
    bool is_unchanged = file_check_unchanged(file, error);
    file_close(file);
    if (is_unchanged) return scene;
    scene_destroy(scene);
    return fail(input.path, error);
}

Scene *load_file(const char *path, const LoadDef *def, Error *error) {
    File file;
    if (!file_open(&file, path, load_mapped_def(def), error)) return fail(path, error);
    return read_and_close(&file, (InputFile){.path = path, .def = def}, error);
}

Scene *load_bytes(const void *bytes, size_t size, const char *name, const LoadDef *def, Error *error) {
    if (!file_check_size(size, def->max_bytes, error)) return fail(name, error);
    return read_input((InputFile){.path = name, .bytes = bytes, .size = size, .def = def}, error);
}

static bool may_include(const InputFile *parent, const char *path, Error *error) {
    // Files that each include the next twice would otherwise take exponential time.
    if (parent->included_count && ++*parent->included_count > MAX_INCLUDED_FILES)
        return error_set(error, "more than %d included files", MAX_INCLUDED_FILES);
    for (int depth = 1; parent; parent = parent->parent, depth++) {
        if (file_is_same(parent->path, path)) return error_set(error, "the file includes itself");
        if (depth > MAX_INCLUDE_DEPTH)
            return error_set(error, "files include each other more than %d deep", MAX_INCLUDE_DEPTH);
    }
    return true;
}

Scene *load_included(const InputFile *parent, const char *path, Error *error) {
    File file;
    if (!may_include(parent, path, error) ||
        !file_open_regular(&file, path, load_mapped_def(parent->def), error))
        return fail(path, error);
    return read_and_close(&file, (InputFile){.path = path, .def = parent->def, .parent = parent}, error);
}

static Scene *load_and_inspect(const char *path, const LoadDef *def, Error *error) {
    Scene *scene = load_file(path, def, error);
    if (!scene || !def->inspect || def->inspect(def->inspect_context, path, scene, error)) return scene;
    scene_destroy(scene);
    return NULL;
}

Scene *load_files(const char *const *paths, size_t count, const LoadDef *def, Error *error) {
    if (count == 0) error_set(error, "no file to open");
    LoadDef shared = *def;
    shared.true_latitude = &(double){NAN};
    def = &shared;
    Scene *scene = count > 0 ? load_and_inspect(paths[0], def, error) : NULL;
    for (size_t i = 1; scene && i < count; i++) {
        Scene *next = load_and_inspect(paths[i], def, error);
        if (next && scene_merge(scene, next, error)) continue;
        scene_destroy(scene);
        return next ? fail(paths[i], error) : NULL;
    }
    if (scene) scene_pose(scene, 0, 0, def->pool);
    return scene;
}

bool load_wants_field(const LoadDef *def, const char *name) {
    for (const char *const *wanted = def->field_names; wanted && *wanted; wanted++)
        if (strcmp(*wanted, name) == 0) return true;
    return def->all_fields;
}
