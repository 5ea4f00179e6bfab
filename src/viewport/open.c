#include "viewport/open.h"

#include <assert.h>

Scene *viewport_load(const Settings *settings, const OpenDef *def, Error *error) {
    LoadDef load = {.pool = def->pool,
                    .progress = def->progress,
                    .max_bytes = (uint64_t)ceil(settings->max_size * (1 << 20)),
                    .folders = def->folders,
                    .referred = def->referred,
                    .cell_size = settings->cell_size,
                    .vertical_scale = settings->vertical_scale,
                    .drape_path = settings->drape};
    if (settings->file_count > 0 && !def->bytes) {
        load.inspect = def->inspect;
        load.inspect_context = def->inspect_context;
        return load_files(settings->files, settings->file_count, &load, error);
    }
    assert(!def->bytes || settings->file_count == 1);
    const char *name = def->bytes ? settings->files[0] : builtin_names[settings->scene];
    Scene *scene = def->bytes ? load_bytes(def->bytes, def->size, name, &load, error)
                              : builtin_create(settings->scene, settings->wave_points, &load, error);
    if (!scene || !def->inspect || def->inspect(def->inspect_context, name, scene, error)) return scene;
    scene_destroy(scene);
    return NULL;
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
