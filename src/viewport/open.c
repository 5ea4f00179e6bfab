#include "viewport/open.h"

#include "paging/sketch.h"

#include "formats/common/unit.h"
#include "geometry/distance/compare.h"
#include "viewport/parts.h"
#include "viewport/quantities.h"
#include "viewport/warp.h"

#include <assert.h>

typedef struct {
    const Settings *settings;
    const OpenDef *def;
    const NearestTree *reference; // NULL without --compare-to
    Paging *paging;               // that completes each input before it is inspected; may be NULL
} Inspection;

static bool inspect_input(void *context, const char *name, Scene *scene, Error *error) {
    const Inspection *inspection = context;
    const OpenDef *def = inspection->def;
    if (inspection->paging && !paging_complete(inspection->paging, scene, def->pool, def->progress, error))
        return false;
    const Settings *settings = inspection->settings;
    if (*settings->unit) scene->unit = unit_symbol(unit_metres(settings->unit));
    if (*settings->warp && !warp_scene(scene, settings->warp, settings->warp_scale, def->pool, error))
        return false;
    if (settings->file_count <= 1 && !parts_name(scene, settings, error)) return false;
    if (inspection->reference &&
        !(compare_add_distances(scene, inspection->reference, def->pool, def->progress, error) &&
          compare_summarise(scene, nearest_tree_is_signed(inspection->reference), error)))
        return error_prefix(error, "%s", name);
    return !def->inspect || def->inspect(def->inspect_context, name, scene, error);
}

static Scene *load_inputs(const Settings *settings, Inspection *inspection, LoadDef load, Error *error) {
    const OpenDef *def = inspection->def;
    const char *names[MAX_FILTERS + 3] = {settings->colouring.name, settings->warp};
    for (size_t i = 0; i < settings->filters.count; i++) names[i + 2] = settings->filters.filters[i].name;
    load.field_names = names;
    load.all_fields = def->all_fields;
    load.offered_fields = def->offered_fields;
    load.drape_path = settings->drape;
    if (settings->file_count > 0 && !def->bytes) {
        load.inspect = inspect_input;
        load.inspect_context = inspection;
        load.inspect_reports = def->inspect != NULL;
        return load_files(settings->files, settings->file_count, &load, error);
    }
    assert(!def->bytes || settings->file_count == 1);
    const char *name = def->bytes ? settings->files[0] : builtin_names[settings->scene];
    Scene *scene = def->bytes ? load_bytes(def->bytes, def->size, name, &load, error)
                              : builtin_create(settings->scene, settings->wave_points, &load, error);
    if (!scene || inspect_input(inspection, name, scene, error)) return scene;
    scene_destroy(scene);
    return NULL;
}

// What is to be compared with must be in the same system and unit, or the distances mean nothing.
static void warn_of_reference(Scene *scene, const Scene *reference) {
    for (size_t i = 0; i < reference->warning_count; i++)
        scene_warn(scene, "in the model compared to: %s", reference->warnings[i]);
    if (*scene->map.crs && *reference->map.crs && strcmp(scene->map.crs, reference->map.crs) != 0)
        scene_warn(scene, "it is in %s and the model compared to in %s; neither is converted", scene->map.crs,
                   reference->map.crs);
    if (scene->unit && reference->unit && strcmp(scene->unit, reference->unit) != 0)
        scene_warn(scene, "its unit is %s and that of the model compared to is %s; neither is converted",
                   scene->unit, reference->unit);
}

static Scene *load_compared(const Settings *settings, const OpenDef *def, LoadDef load, Error *error) {
    load.true_latitude = &(double){NAN};
    Scene *reference = load_file(settings->compare_to, &load, error);
    NearestTree *tree = reference ? nearest_tree_create(reference, def->pool, error) : NULL;
    if (!tree) error_prefix(error, "--compare-to");
    for (size_t i = 0; tree && i < reference->mesh_count; i++) mesh_release(&reference->meshes[i]);
    Scene *scene = tree ? load_inputs(settings, &(Inspection){settings, def, tree, NULL}, load, error) : NULL;
    if (scene) warn_of_reference(scene, reference);
    if (scene && settings->file_count > 1 && !compare_summarise(scene, nearest_tree_is_signed(tree), error)) {
        scene_destroy(scene);
        scene = NULL;
    }
    nearest_tree_destroy(tree);
    scene_destroy(reference);
    return scene;
}

static uint64_t bytes_of(double mebibytes) { return (uint64_t)ceil(mebibytes * (1 << 20)); }

// Tiles are completed together, so that the threads can share them, unless each is to be reported on.
static Scene *load_paged(const Settings *settings, const OpenDef *def, LoadDef load, Error *error) {
    Paging *paging = paging_create(&(PagingDef){.memory = bytes_of(settings->memory),
                                                .cache_folder = settings->cache_dir,
                                                .cache_bytes = bytes_of(settings->cache_size),
                                                .no_cache = settings->no_cache,
                                                .file_count = settings->file_count,
                                                .block_size = def->block_size,
                                                .needs_figures = settings->info,
                                                .needs_no_picture = def->needs_no_picture,
                                                .onlooker = def->onlooker});
    if (!paging) {
        error_out_of_memory(error);
        return NULL;
    }
    load.overflow = paging_overflow(paging);
    Scene *scene = load_inputs(
        settings,
        &(Inspection){settings, def, NULL, settings->info || settings->file_count == 1 ? paging : NULL}, load,
        error);
    if (scene && !paging_complete(paging, scene, def->pool, def->progress, error)) {
        scene_destroy(scene);
        scene = NULL;
    }
    paging_release(paging);
    return scene;
}

// Meshes, text, compared clouds and what comes through a pipe are read whole.
static void warn_of_memory(const Settings *settings, Scene *scene) {
    enum { POINT_BYTES = 32, FACE_BYTES = 48 };
    double bytes = 0;
    for (const Mesh *mesh = scene->meshes; mesh < scene->meshes + scene->mesh_count; mesh++)
        if (mesh->kind == PRIMITIVE_POINTS || mesh->colouring.ramp == RAMP_LAND)
            bytes +=
                (double)mesh->primitive_count * (mesh->kind == PRIMITIVE_POINTS ? POINT_BYTES : FACE_BYTES);
    if (settings->memory > 0 && bytes > (double)bytes_of(settings->memory) && bytes > 1 << 27)
        scene_warn(scene, "it is read whole, and takes about %.0f MiB in spite of --memory",
                   bytes / (1 << 20));
}

Scene *viewport_load(const Settings *settings, const OpenDef *def, Error *error) {
    LoadDef load = {.pool = def->pool,
                    .progress = def->progress,
                    .max_bytes = bytes_of(settings->max_size),
                    .folders = def->folders,
                    .referred = def->referred,
                    .cell_size = settings->cell_size,
                    .vertical_scale = settings->vertical_scale};
    Scene *scene = settings->compare_to && settings->file_count > 0
                       ? load_compared(settings, def, load, error)
                   : settings->file_count > 0 && !def->bytes
                       ? load_paged(settings, def, load, error)
                       : load_inputs(settings, &(Inspection){settings, def, NULL, NULL}, load, error);
    if (scene && settings->file_count > 1 && !parts_name(scene, settings, error)) {
        scene_destroy(scene);
        return NULL;
    }
    if (scene) quantities_share_ranges(scene);
    if (scene) warn_of_memory(settings, scene);
    return scene;
}

bool viewport_check_survey(const Settings *settings, const Scene *scene, NameList offered, Error *error) {
    Vec3 along = vec3_sub(settings->profile[1], settings->profile[0]);
    if (vec3_length(along) > 0 &&
        vec3_length(vec3_cross(along, settings->given[OPTION_UP] ? settings->up : scene->up)) == 0)
        return error_set(error, "--profile: one point is straight above the other");
    if (settings->camera_index >= 0 && (size_t)settings->camera_index >= scene->camera_count)
        return scene->camera_count == 0
                   ? error_set(error, "--camera-index: it has no camera, and swoop reads only those of glTF")
                   : error_set(error, "--camera-index: its cameras go from 0 to %zu",
                               scene->camera_count - 1);
    return quantities_check(settings, scene, offered, error) && parts_check(scene, settings, error) &&
           (!*settings->warp || warp_check(scene, settings->warp, error));
}

static void stand_upright(Scene *scene, const Settings *settings) {
    if (!settings->given[OPTION_UP] || vec3_distance(scene->up, settings->up) == 0) return;
    scene->up = settings->up;
    scene->camera.view_angle = 0; // its own camera would lie on its side
}

static PrepareDef prepare_def(const OpenDef *def) {
    return (PrepareDef){.pool = def->pool, .progress = def->progress, .release_sources = true};
}

PreparedScene *viewport_prepare(Scene *scene, const Settings *settings, const OpenDef *def, Error *error) {
    scene->opened_bounds = scene_true_bounds(scene);
    stand_upright(scene, settings);
    PrepareDef prepare = prepare_def(def);
    PreparedScene *prepared = prepared_scene_create(scene, &prepare, error);
    if (prepared) parts_choose(scene, settings); // only now, so that its bounds hold them all
    return prepared;
}

PreparedScene *viewport_open(const Settings *settings, const OpenDef *def, Error *error) {
    Scene *scene = viewport_load(settings, def, error);
    if (scene && def->onlooker) sketch_large_scene(scene, def->onlooker);
    return scene ? viewport_prepare(scene, settings, def, error) : NULL;
}

PreparedModel *viewport_open_model(const Settings *settings, const OpenDef *def, Error *error) {
    Scene *scene = viewport_load(settings, def, error);
    if (!scene) return NULL;
    stand_upright(scene, settings); // it decides the up axis if it finds the prepared scene empty
    PrepareDef prepare = prepare_def(def);
    return prepared_model_create(scene, &prepare, error);
}

bool viewport_check_clip(const Settings *settings, const Scene *scene, const char *name, Error *error) {
    size_t count = scene_clip_count(scene);
    return settings->animation_index == 0 || (size_t)settings->animation_index < count ||
           error_set(error, "%s has %zu clip%s, counted from 0, so there is no clip %d", name, count,
                     count == 1 ? "" : "s", settings->animation_index);
}
