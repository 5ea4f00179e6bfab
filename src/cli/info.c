#include "cli/info.h"

#include "viewport/parts.h"

#include <float.h>

// Figures are of the moment and the parts that the user chose. The scene is then put back, to be prepared.
static void show_chosen(Batch *batch, Scene *scene, const Settings *settings) {
    parts_choose(scene, settings);
    scene_pose(scene, (size_t)settings->animation_index, settings->animation_time, batch->pool);
}

static void show_all(Batch *batch, Scene *scene) {
    const Settings plain = settings_default();
    show_chosen(batch, scene, &plain);
}

bool info_print(Batch *batch, Scene *scene, const char *name, Error *error) {
    progress_begin(&batch->meter.progress, "measuring", 0);
    show_chosen(batch, scene, batch->settings);
    json_t *info = report_info(scene, name, batch->pool, error);
    show_all(batch, scene);
    batch_warn_of_scene(batch, name, scene);
    return info ? batch_print(batch, info, DBL_DECIMAL_DIG, error) : error_prefix(error, "%s", name);
}

bool info_list_parts(Batch *batch, Scene *scene, Error *error) {
    show_chosen(batch, scene, batch->settings);
    json_t *parts = report_parts(scene);
    show_all(batch, scene);
    bool ok = parts || error_out_of_memory(error);
    for (size_t i = 0; ok && i < json_array_size(parts); i++)
        ok = batch_print(batch, json_incref(json_array_get(parts, i)), DBL_DECIMAL_DIG, error);
    json_decref(parts);
    return ok;
}
