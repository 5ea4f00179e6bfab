#include "cli/info.h"

#include "viewport/parts.h"

#include <float.h>

bool info_print(Batch *batch, Scene *scene, const char *name, Error *error) {
    progress_begin(&batch->meter.progress, "measuring", 0);
    json_t *info = report_info(scene, name, batch->pool, error);
    batch_warn_of_scene(batch, name, scene);
    return info ? batch_print(batch, info, DBL_DECIMAL_DIG, error) : error_prefix(error, "%s", name);
}

bool info_list_parts(Batch *batch, Scene *scene, Error *error) {
    const Settings *settings = batch->settings, plain = settings_default();
    scene_pose(scene, (size_t)settings->animation_index, settings->animation_time, batch->pool);
    parts_choose(scene, settings);
    json_t *parts = report_parts(scene);
    bool ok = parts || error_out_of_memory(error);
    for (size_t i = 0; ok && i < json_array_size(parts); i++)
        ok = batch_print(batch, json_incref(json_array_get(parts, i)), DBL_DECIMAL_DIG, error);
    json_decref(parts);
    parts_choose(scene, &plain);
    scene_pose(scene, 0, 0, batch->pool);
    return ok;
}
