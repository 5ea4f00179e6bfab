#include "formats/load.h"

#include "base/file.h"
#include "formats/common/text.h"
#include "formats/overflow.h"
#include "formats/terrain/mosaic.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { MAX_INCLUDE_DEPTH = 16, MAX_INCLUDED_FILES = 4096 };

bool input_consume(const InputFile *input, const void *bytes, size_t size) {
    if (input->mapped) file_evict(bytes, size);
    return progress_advance(input->def->progress, size);
}

bool input_overflows(const InputFile *input, double count) {
    const Overflow *overflow = input->def->overflow;
    return overflow && input->can_reopen &&
           count * (double)overflow->file_count > (double)overflow->least_count;
}

bool input_check_cancelled(const InputFile *input, Error *error) {
    return !progress_cancelled(input->def->progress) || error_set(error, "cancelled");
}

static bool has_primitives(const Scene *scene) {
    for (size_t i = 0; i < scene->instance_count; i++) {
        const Mesh *mesh = &scene->meshes[scene->instances[i].mesh];
        if (mesh->paged) return true;
        if (mesh->primitive_count > 0 && (mesh->deforms || !bounds_is_empty(mesh->bounds))) return true;
    }
    return false;
}

static bool read_into(const InputFile *input, Scene *scene, Error *error) {
    if (input->size == 0) return error_set(error, "the file is empty");
    const Reader *reader = reader_choose(input, error);
    if (!reader) return false;
    if (input->def->references_only)
        return reader->find_references && reader->find_references(input, scene, error);
    scene->format = reader->info.name;
    progress_begin(input->def->progress, "reading", input->size);
    if (!reader->read(input, scene, error) || !input_check_cancelled(input, error)) return false;
    return has_primitives(scene) || error_set(error, NOTHING_TO_DRAW);
}

static Scene *fail(const char *path, Error *error) {
    error_prefix(error, "%s", strcmp(path, "-") == 0 ? "standard input" : path);
    return NULL;
}

static Scene *read_input(InputFile input, Error *error) {
    size_t included_count = 0;
    input.included_count = input.parent ? input.parent->included_count : &included_count;
    LoadDef def = *input.def;
    FolderIndex *own_folders = def.folders ? NULL : folder_index_create();
    if (own_folders) def.folders = own_folders;
    Mosaic alone = {0};
    if (!def.mosaic || input.parent) def.mosaic = &alone;
    input.def = &def;
    Scene *scene = def.folders ? scene_create() : NULL;
    char *copy = NULL;
    bool ok = scene ? text_make_utf8(&input, &copy, error) && read_into(&input, scene, error)
                    : error_out_of_memory(error);
    ok = ok && mosaic_finish(&alone, &def, scene, error);
    mosaic_release(&alone);
    free(copy);
    folder_index_destroy(own_folders);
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
    FileDef file_def = load_mapped_def(def);
    // Of a survey's tiles, only the headers may be needed.
    if (def->overflow) file_def.companions = def->overflow->file_count - 1;
    if (!file_open(&file, path, file_def, error)) return fail(path, error);
    bool can_reopen = def->overflow && strcmp(path, "-") != 0 && file_is_regular(path);
    return read_and_close(&file, (InputFile){.path = path, .def = def, .can_reopen = can_reopen}, error);
}

void load_references(const char *path, const LoadDef *def) {
    LoadDef scan = {
        .pool = def->pool, .folders = def->folders, .referred = def->referred, .references_only = true};
    File file;
    Error ignored;
    if (file_open_regular(&file, path, load_mapped_def(&scan), &ignored))
        scene_destroy(read_and_close(&file, (InputFile){.path = path, .def = &scan}, &ignored));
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

static bool merge_file(Scene *scene, size_t index, const char *path, const LoadDef *def, Error *error) {
    def->mosaic->instances_before = scene->instance_count;
    Scene *next = load_file(path, def, error);
    if (!next) return false;
    if (scene->unit && next->unit && strcmp(scene->unit, next->unit) != 0)
        scene_warn(next, "its unit is %s and the first file's is %s; neither is converted", next->unit,
                   scene->unit);
    scene_warn_of_system(next, scene->map.crs);
    for (size_t i = 0; i < next->mesh_count; i++) next->meshes[i].file = (uint32_t)index;
    if (def->inspect && !def->inspect(def->inspect_context, path, next, error)) {
        scene_destroy(next);
        return false;
    }
    return scene_merge(scene, next, error) || fail(path, error);
}

static Scene *load_together(const char *const *paths, size_t count, LoadDef def, Error *error) {
    Mosaic mosaic = {0};
    def.mosaic = &mosaic;
    FolderIndex *own_folders = def.folders ? NULL : folder_index_create();
    if (own_folders) def.folders = own_folders;
    Scene *scene = def.folders ? scene_create() : NULL;
    bool ok = scene;
    if (!ok) error_out_of_memory(error);
    // Of a survey's tiles only the headers are read here, so the time is the disk's.
    for (size_t i = 0; def.overflow && i < count; i++) file_prefetch_ends(paths[i]);
    for (size_t i = 0; ok && i < count; i++) ok = merge_file(scene, i, paths[i], &def, error);
    if (ok && def.inspect_reports) scene->reported_count = scene->warning_count;
    ok = ok && mosaic_finish(&mosaic, &def, scene, error);
    mosaic_release(&mosaic);
    folder_index_destroy(own_folders);
    if (ok) scene_pose(scene, 0, 0, def.pool);
    if (!ok) scene_destroy(scene);
    return ok ? scene : NULL;
}

Scene *load_files(const char *const *paths, size_t count, const LoadDef *def, Error *error) {
    LoadDef shared = *def;
    double latitude = NAN;
    if (!shared.true_latitude) shared.true_latitude = &latitude;
    if (count > 1) return load_together(paths, count, shared, error);
    if (count == 0) error_set(error, "no file to open");
    Scene *scene = count > 0 ? load_file(paths[0], &shared, error) : NULL;
    if (!scene || !def->inspect || def->inspect(def->inspect_context, paths[0], scene, error)) return scene;
    scene_destroy(scene);
    return NULL;
}

void name_list_add(NameList *list, const char *name) {
    size_t length = strlen(name), used = strlen(list->text);
    for (const char *at = list->text; length > 0 && (at = strstr(at, name)); at++)
        if ((at == list->text || at[-1] == ' ') && (at[length] == ',' || !at[length])) return;
    snprintf(list->text + used, sizeof list->text - used, "%s%s", used ? ", " : "", name);
}

bool load_names_field(const LoadDef *def, const char *name) {
    for (const char *const *wanted = def->field_names; wanted && *wanted; wanted++)
        if (strcasecmp(*wanted, name) == 0) return true;
    return false;
}

bool load_wants_field(const LoadDef *def, const char *name) {
    Field field = field_named(name, FIELD_ON_POINTS, SCALAR_UINT8, 1);
    if (def->offered_fields) name_list_add(def->offered_fields, field.name);
    return def->all_fields || load_names_field(def, field.name);
}
