// 3MF: a ZIP archive of XML parts. The root part lists the build, and its objects may lie in other parts.
#include "base/memory.h"
#include "formats/3mf/plate.h"

#include <string.h>

enum { MOST_TASKS = 16, PROBED_BYTES = 1 << 16 };

typedef struct {
    Package package;
    Model **models;  // for each entry of the archive; NULL unless something refers to it
    size_t *entries; // of those, in the order that they were met
    size_t count;
    size_t first_unread, task_count;
} Parts;

typedef struct {
    const Package *package;
    size_t entry;
} RootSearch;

static bool visit_relationship(void *context, const XmlTag *tag, Error *error) {
    RootSearch *search = context;
    const char *type = xml_text(tag, "Type"), *target = xml_text(tag, "Target");
    if (search->entry != NO_ENTRY || !type || !target || strcmp(path_name(type), "3dmodel") != 0) return true;
    search->entry = package_find(search->package, target);
    return search->entry != NO_ENTRY || error_set(error, "the archive has no part %s", target);
}

static bool find_root(const Package *package, size_t *root, Error *error) {
    RootSearch search = {package, NO_ENTRY};
    size_t relationships = package_find(package, "_rels/.rels");
    if (relationships != NO_ENTRY &&
        !package_read_xml(package, relationships, visit_relationship, &search, error))
        return false;
    *root = search.entry != NO_ENTRY ? search.entry : package_find(package, "3D/3dmodel.model");
    return *root != NO_ENTRY ||
           error_set(error, "a ZIP archive without a 3MF model; if it holds other models, unpack it");
}

static bool want_part(Parts *parts, size_t entry, Error *error) {
    if (parts->models[entry]) return true;
    parts->models[entry] = calloc(1, sizeof(Model));
    if (!parts->models[entry]) return error_out_of_memory(error);
    parts->entries[parts->count++] = entry;
    return true;
}

static bool want_placed(Parts *parts, const ObjectPlacements *list, Error *error) {
    for (size_t i = 0; i < list->count; i++)
        if (!want_part(parts, list->items[i].entry, error)) return false;
    return true;
}

// Opening the archive again costs a pass over its directory, so a task reads a run of parts.
static bool read_run(void *context, size_t task, int worker, Error *error) {
    (void)worker;
    const Parts *parts = context;
    size_t unread = parts->count - parts->first_unread;
    Package package;
    bool ok = package_open(&package, parts->package.input, parts->package.unpacked, error);
    for (size_t i = task * unread / parts->task_count; ok && i < (task + 1) * unread / parts->task_count;
         i++) {
        size_t entry = parts->entries[parts->first_unread + i];
        ok = model_read(&package, entry, parts->models[entry], error);
    }
    package_close(&package);
    return ok;
}

// Reads the root, then in parallel the parts that it refers to, and so on.
static bool read_parts(Parts *parts, size_t root, Error *error) {
    bool ok = want_part(parts, root, error);
    for (int depth = 0; ok && parts->first_unread < parts->count; depth++) {
        if (depth > PLATE_MAX_DEPTH)
            return error_set(error, "parts refer to each other more than %d deep", PLATE_MAX_DEPTH);
        size_t end = parts->count, unread = end - parts->first_unread;
        parts->task_count = unread < MOST_TASKS ? unread : MOST_TASKS;
        ok = input_run_tasks(parts->package.input, parts->task_count, read_run, parts, error) &&
             want_placed(parts, &parts->models[root]->build, error);
        for (; ok && parts->first_unread < end; parts->first_unread++) {
            const Model *model = parts->models[parts->entries[parts->first_unread]];
            for (size_t i = 0; ok && i < model->resource_count; i++)
                if (model->resources[i].kind == RESOURCE_OBJECT)
                    ok = want_placed(parts, &model->resources[i].object.components, error);
        }
    }
    return ok;
}

static bool build_scene(const Parts *parts, size_t root, Scene *scene, Error *error) {
    const Package *package = &parts->package;
    scene->unit = parts->models[root]->unit;
    scene->up = (Vec3){0, 0, 1};
    for (size_t i = 0; i < parts->count; i++)
        if (parts->models[parts->entries[i]]->has_mixed_paint)
            scene_warn(scene, "triangles that are painted in several colours show only their main one");
    // The shapes are whole without the slicer's notes.
    Filaments filaments;
    Slicer slicer = {0};
    Error complaint;
    if (!filaments_read(package, &filaments, &complaint) || !slicer_read(package, &slicer, &complaint)) {
        scene_warn(scene, "%s; the slicer's colours and names are left out", complaint.message);
        filaments = (Filaments){0};
        slicer_release(&slicer);
    }
    Surfaces surfaces = {.package = package, .filaments = &filaments, .scene = scene};
    bool ok = plate_build(parts->models, root, &slicer, &surfaces, error) &&
              image_list_load(&surfaces.images, package->input, scene, error);
    surfaces_release(&surfaces);
    slicer_release(&slicer);
    return ok;
}

static bool read_3mf(const InputFile *input, Scene *scene, Error *error) {
    _Atomic uint64_t unpacked = 0;
    Package package;
    if (!package_open(&package, input, &unpacked, error)) return false;
    size_t entry_count = package_entry_count(&package), root;
    Parts parts = {.package = package,
                   .models = memory_zeroed(entry_count, sizeof(Model *)),
                   .entries = memory_array(entry_count, sizeof(size_t))};
    bool ok = parts.models && parts.entries;
    if (!ok) error_out_of_memory(error);
    ok = ok && find_root(&parts.package, &root, error) && read_parts(&parts, root, error) &&
         build_scene(&parts, root, scene, error);
    for (size_t i = 0; i < parts.count; i++) {
        model_release(parts.models[parts.entries[i]]);
        free(parts.models[parts.entries[i]]);
    }
    free(parts.models);
    free(parts.entries);
    package_close(&parts.package);
    return ok;
}

// Other formats are ZIP archives too. The names of the entries are in the directory, at the end.
static Match probe_3mf(const InputFile *input) {
    if (input->size < 4 || memcmp(input->bytes, "PK\3\4", 4) != 0) return MATCH_NO;
    size_t size = input->size < PROBED_BYTES ? input->size : PROBED_BYTES;
    return memmem(input->bytes + input->size - size, size, ".model", 6) ? MATCH_CERTAIN : MATCH_POSSIBLE;
}

const Reader three_mf_reader = {
    .info = {"3mf", "3D Manufacturing Format, with slicer projects", "3mf",
             "model/3mf application/vnd.ms-3mfdocument"},
    .probe = probe_3mf,
    .read = read_3mf,
};
