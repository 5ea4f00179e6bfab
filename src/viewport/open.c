#include "viewport/open.h"

#include "geometry/distance/compare.h"
#include "viewport/quantities.h"

#include <assert.h>

typedef struct {
    const OpenDef *def;
    const NearestTree *reference; // NULL without --compare-to
} Inspection;

static bool inspect_input(void *context, const char *name, Scene *scene, Error *error) {
    const Inspection *inspection = context;
    const OpenDef *def = inspection->def;
    if (inspection->reference &&
        !(compare_add_distances(scene, inspection->reference, def->pool, def->progress, error) &&
          compare_summarise(scene, nearest_tree_is_signed(inspection->reference), error)))
        return error_prefix(error, "%s", name);
    return !def->inspect || def->inspect(def->inspect_context, name, scene, error);
}

static Scene *load_inputs(const Settings *settings, Inspection *inspection, LoadDef load, Error *error) {
    const OpenDef *def = inspection->def;
    const char *names[MAX_FILTERS + 2] = {settings->colouring.name};
    for (size_t i = 0; i < settings->filters.count; i++) names[i + 1] = settings->filters.filters[i].name;
    load.field_names = names;
    load.all_fields = def->all_fields;
    load.offered_fields = def->offered_fields;
    load.drape_path = settings->drape;
    if (settings->file_count > 0 && !def->bytes) {
        load.inspect = def->inspect || inspection->reference ? inspect_input : NULL;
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
    Scene *scene = tree ? load_inputs(settings, &(Inspection){def, tree}, load, error) : NULL;
    if (scene) warn_of_reference(scene, reference);
    if (scene && settings->file_count > 1 && !compare_summarise(scene, nearest_tree_is_signed(tree), error)) {
        scene_destroy(scene);
        scene = NULL;
    }
    nearest_tree_destroy(tree);
    scene_destroy(reference);
    return scene;
}

Scene *viewport_load(const Settings *settings, const OpenDef *def, Error *error) {
    LoadDef load = {.pool = def->pool,
                    .progress = def->progress,
                    .max_bytes = (uint64_t)ceil(settings->max_size * (1 << 20)),
                    .folders = def->folders,
                    .referred = def->referred,
                    .cell_size = settings->cell_size,
                    .vertical_scale = settings->vertical_scale};
    Scene *scene = settings->compare_to && settings->file_count > 0
                       ? load_compared(settings, def, load, error)
                       : load_inputs(settings, &(Inspection){def, NULL}, load, error);
    if (scene) quantities_share_ranges(scene);
    return scene;
}

bool viewport_check_survey(const Settings *settings, const Scene *scene, NameList offered, Error *error) {
    Vec3 along = vec3_sub(settings->profile[1], settings->profile[0]);
    if (vec3_length(along) > 0 &&
        vec3_length(vec3_cross(along, settings->given[OPTION_UP] ? settings->up : scene->up)) == 0)
        return error_set(error, "--profile: one point is straight above the other");
    return quantities_check(settings, scene, offered, error);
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
    return prepared_scene_create(scene, &prepare, error);
}

PreparedScene *viewport_open(const Settings *settings, const OpenDef *def, Error *error) {
    Scene *scene = viewport_load(settings, def, error);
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
