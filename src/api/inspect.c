// The functions of swoop.h that give a model's figures.
#include "api/arrays.h"
#include "api/context.h"
#include "viewport/report.h"

#include <float.h>

static const char *describe(swoop_context *context, Scene *scene, const char *name) {
    json_t *info = scene ? report_info(scene, name, context->pool, &context->error) : NULL;
    json_t *all = info ? json_pack("{so so}", "info", info, "parts", report_parts(scene)) : NULL;
    char *text = all ? json_dumps(all, JSON_ENSURE_ASCII | JSON_REAL_PRECISION(DBL_DECIMAL_DIG)) : NULL;
    if (info && !text) error_out_of_memory(&context->error);
    json_decref(all);
    if (scene) scene_destroy(scene);
    if (!text) {
        context_fail(context);
        return NULL;
    }
    free(context->figures);
    context->figures = text;
    return text;
}

const char *swoop_inspect_file(swoop_context *context, const char *name, const void *bytes, size_t size) {
    Settings settings = context->settings;
    settings.files = &name;
    settings.file_count = 1;
    OpenDef def = {
        .pool = context->pool, .all_fields = true, .needs_no_picture = true, .bytes = bytes, .size = size};
    return describe(context, viewport_load(&settings, &def, &context->error), name);
}

const char *swoop_inspect_mesh(swoop_context *context, const swoop_mesh *mesh) {
    return describe(context, arrays_to_scene(mesh, context->pool, &context->error), "");
}
