// The functions of swoop.h that open a model and ask about it.

#include "api/arrays.h"
#include "api/context.h"

#include "base/memory.h"
#include "base/printable.h"

// Takes over the scene, which is NULL if it could not be made. On failure the old model stays.
static bool adopt(swoop_context *context, Scene *scene) {
    OpenDef def = {.pool = context->pool};
    PreparedScene *prepared =
        scene ? viewport_prepare(scene, &context->settings, &def, &context->error) : NULL;
    if (!prepared) return context_fail(context);
    context_clean_warnings(scene);
    prepared_scene_destroy(context->prepared);
    context->prepared = prepared;
    return true;
}

// `bytes` is NULL for a file.
static bool open_one(swoop_context *context, const char *name, const void *bytes, size_t size) {
    Settings settings = context->settings;
    settings.files = &name;
    settings.file_count = 1;
    OpenDef def = {.pool = context->pool, .all_fields = true, .bytes = bytes, .size = size};
    return adopt(context, viewport_load(&settings, &def, &context->error));
}

bool swoop_open_file(swoop_context *context, const char *path) { return open_one(context, path, NULL, 0); }

bool swoop_open_memory(swoop_context *context, const void *bytes, size_t size, const char *name) {
    return open_one(context, name, bytes ? bytes : "", bytes ? size : 0);
}

bool swoop_open_mesh(swoop_context *context, const swoop_mesh *mesh) {
    return adopt(context, arrays_to_scene(mesh, context->pool, &context->error));
}

const char *swoop_warning(const swoop_context *context, size_t index) {
    const Scene *scene = context->prepared ? context->prepared->scene : NULL;
    return scene && index < scene->warning_count ? scene->warnings[index] : NULL;
}

bool swoop_get_bounds(swoop_context *context, double bounds[6]) {
    if (!context_require_model(context)) return false;
    const Settings *settings = &context->settings;
    Scene *scene = context->prepared->scene;
    scene_pose(scene, (size_t)settings->animation_index, settings->animation_time, context->pool);
    PreparedScene *prepared = context->prepared;
    bool is_alone = prepared->model_count == 1 && !prepared->models->moved && !prepared->models->hidden;
    const Snapshot *snapshot =
        is_alone ? NULL : prepared_scene_snapshot(prepared, context->pool, &context->error);
    if (!is_alone && !snapshot) return false;
    Bounds box = is_alone ? scene_true_bounds(scene) : snapshot_posed_bounds(snapshot);
    snapshot_release(snapshot);
    if (bounds_is_empty(box)) return error_set(&context->error, "the model has no finite vertex");
    const double corners[6] = {box.min.x, box.min.y, box.min.z, box.max.x, box.max.y, box.max.z};
    for (int i = 0; i < 6; i++) bounds[i] = corners[i];
    return true;
}
