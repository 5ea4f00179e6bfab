#include "viewport/parts.h"

#include "base/error.h"
#include "base/file.h"
#include "base/memory.h"
#include "base/vec.h"
#include "scene/mesh.h"
#include "scene/mesh_bounds.h"
#include "scene/scene.h"
#include "settings/options.h"
#include "settings/settings.h"

#include <fnmatch.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

PartPath part_path(const Part *part) {
    PartPath path;
    snprintf(path.text, sizeof path.text, "%s%s", part->folder ? part->folder : "", part->name);
    return path;
}

static uint32_t file_of(const Scene *scene, size_t instance) {
    return scene->meshes[scene->instances[instance].mesh].file;
}

static bool name_part(Part *part, size_t id, bool is_alone, const char *file, bool has_companions,
                      Error *error) {
    char number[32];
    snprintf(number, sizeof number, "part %zu", id);
    bool is_file = !*part->name && is_alone;
    char *name = *part->name ? NULL : strdup(is_file ? file : number);
    if (name) free(part->name), part->name = name;
    return is_file || !has_companions || part_enclose(part, file, error);
}

bool parts_name(Scene *scene, const Settings *settings, Error *error) {
    uint32_t *files = memory_zeroed(scene->part_count + 2, sizeof *files); // from 1, between two zeros
    if (!files) return error_out_of_memory(error);
    for (size_t i = 0; i < scene->instance_count; i++)
        files[scene->instances[i].part + 1] = file_of(scene, i) + 1;
    bool ok = true;
    for (size_t id = 1; ok && id <= scene->part_count; id++) {
        uint32_t file = files[id];
        bool has_file = file > 0 && file <= settings->file_count;
        ok = name_part(&scene->parts[id - 1], id, has_file && files[id - 1] != file && files[id + 1] != file,
                       has_file ? path_name(settings->files[file - 1]) : "", settings->file_count > 1, error);
    }
    free(files);
    return ok;
}

// Sets the bit of each part in a list such as 2,5-9.
static bool mark_ids(const char *list, size_t count, uint8_t *marks, uint8_t bit) {
    bool has_any = false;
    for (char *end = (char *)","; *end; list = end + 1) {
        size_t first = strtoul(list, &end, 10), last = *end == '-' ? strtoul(end + 1, &end, 10) : first;
        if (first < 1 || first > last || last > count) return false;
        for (size_t id = first; marks && id <= last; id++) marks[id - 1] |= bit;
        has_any = true;
    }
    return has_any;
}

// A star may stand for slashes only in a whole path, or "nut*" would take all that lies in "nut-and-bolt".
static bool matches(const char *glob, const Part *part, bool takes_assemblies) {
    if (strcmp(glob, part->name) == 0 || fnmatch(glob, part->name, FNM_CASEFOLD) == 0) return true;
    if (!part->folder) return false;
    PartPath path = part_path(part);
    if (strcmp(glob, path.text) == 0 || fnmatch(glob, path.text, FNM_CASEFOLD) == 0) return true;
    for (const char *rest = path.text; rest; rest = strchr(rest, '/'), rest = rest ? rest + 1 : NULL)
        if (fnmatch(glob, rest, FNM_CASEFOLD | FNM_PATHNAME | (takes_assemblies ? FNM_LEADING_DIR : 0)) == 0)
            return true;
    return false;
}

// A pattern that fits no part may fit an assembly. Without `marks`, it only says whether there is a match.
static bool mark_matches(const Scene *scene, const char *glob, uint8_t *marks, uint8_t bit) {
    if (*glob == '#' && !glob[1 + strspn(glob + 1, "0123456789,-")])
        return mark_ids(glob + 1, scene->part_count, marks, bit);
    bool has_any = false;
    for (int round = 0; round < 2 && !has_any; round++)
        for (size_t i = 0; i < scene->part_count && (marks || !has_any); i++) {
            if (!matches(glob, &scene->parts[i], round > 0)) continue;
            has_any = true;
            if (marks) marks[i] |= bit;
        }
    return has_any;
}

void parts_choose(Scene *scene, const Settings *settings) {
    enum { ISOLATED = PART_SELECTED };
    bool isolates = *settings->isolated.text;
    uint8_t *marks = isolates || *settings->hidden.text || *settings->see_through.text
                         ? memory_zeroed(scene->part_count, 1)
                         : NULL;
    FOR_EACH_GLOB(glob, &settings->hidden) mark_matches(scene, glob, marks, PART_HIDDEN);
    FOR_EACH_GLOB(glob, &settings->isolated) mark_matches(scene, glob, marks, ISOLATED);
    FOR_EACH_GLOB(glob, &settings->see_through) mark_matches(scene, glob, marks, PART_SEE_THROUGH);
    bool has_changed = false;
    for (size_t i = 0; i < scene->part_count; i++) {
        Part *part = &scene->parts[i];
        uint8_t mark = marks ? marks[i] : 0;
        bool hidden = mark & PART_HIDDEN || (isolates ? !(mark & ISOLATED) : part->is_off),
             is_see_through = mark & PART_SEE_THROUGH;
        has_changed |= hidden != part->hidden || is_see_through != part->is_see_through;
        part->hidden = hidden;
        part->is_see_through = is_see_through;
    }
    scene->revision += has_changed;
    free(marks);
}

bool parts_check(const Scene *scene, const Settings *settings, Error *error) {
    for (OptionId id = OPTION_HIDE; id <= OPTION_SEE_THROUGH; id++)
        FOR_EACH_GLOB(glob, (const Globs *)(const void *)((const char *)settings + options[id].offset))
    if (!mark_matches(scene, glob, NULL, 0))
        return error_set(error, "--%s: no part matches '%.200s'; --list-parts names them", options[id].name,
                         glob);
    return true;
}

static bool list_ids(const uint8_t *states, size_t count, uint8_t bit, uint8_t wanted, Globs *globs) {
    *globs = (Globs){""};
    size_t used = 0;
    for (size_t first = 0, end; first < count; first = end + 1) {
        for (end = first; end < count && (states[end] & bit) == wanted;) end++;
        if (end == first) continue;
        char range[64];
        int length = snprintf(range, sizeof range, "%c%zu", used ? ',' : '#', first + 1);
        if (end > first + 1) length += snprintf(range + length, sizeof range - (size_t)length, "-%zu", end);
        if (used + (size_t)length + 2 > sizeof globs->text / 2) return false;
        memcpy(globs->text + used, range, (size_t)length);
        used += (size_t)length;
    }
    return true;
}

// Only isolating shows what the file has switched off.
bool parts_describe(const Scene *scene, const uint8_t *states, Settings *settings) {
    bool differs = false, isolates = false;
    for (size_t i = 0; i < scene->part_count; i++) {
        differs |= (bool)(states[i] & PART_HIDDEN) != scene->parts[i].is_off;
        isolates |= !(states[i] & PART_HIDDEN) && scene->parts[i].is_off;
    }
    settings->hidden = settings->isolated = (Globs){""};
    return (!differs || list_ids(states, scene->part_count, PART_HIDDEN, isolates ? 0 : PART_HIDDEN,
                                 isolates ? &settings->isolated : &settings->hidden)) &&
           list_ids(states, scene->part_count, PART_SEE_THROUGH, PART_SEE_THROUGH, &settings->see_through);
}

PartFigures *parts_measure(const Scene *scene) {
    PartFigures *figures = memory_array(scene->part_count, sizeof *figures);
    for (size_t i = 0; figures && i < scene->part_count; i++) figures[i] = (PartFigures){0, bounds_empty()};
    for (const Instance *instance = scene->instances;
         figures && instance < scene->instances + scene->instance_count; instance++) {
        const Mesh *mesh = &scene->meshes[instance->mesh];
        if (instance->suspended) continue;
        Affine transform = mesh_true_transform(mesh, &instance->transform);
        PartFigures *own = &figures[instance->part];
        own->triangles += mesh->kind == PRIMITIVE_TRIANGLES ? mesh_count_primitives(mesh) : 0;
        own->bounds = bounds_union(own->bounds, mesh->paged ? bounds_transform(mesh->bounds, &transform)
                                                            : mesh_measure_bounds(mesh, &transform, NULL));
    }
    return figures;
}
