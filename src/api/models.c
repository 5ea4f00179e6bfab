// The functions of swoop.h for several models in one space.
#include "api/arrays.h"
#include "api/context.h"

#include <math.h>

static uint32_t add(swoop_context *context, PreparedModel *model) {
    ModelId id = model ? prepared_scene_add(context->prepared, model, &context->error) : 0;
    if (id) context_clean_warnings(context->prepared->scene);
    return id ? id : context_fail(context);
}

uint32_t swoop_add_file(swoop_context *context, const char *path) {
    if (!context->prepared) return swoop_open_file(context, path);
    Settings settings = context->settings;
    settings.files = &path;
    settings.file_count = 1;
    return add(context, viewport_open_model(&settings, &(OpenDef){.pool = context->pool, .all_fields = true},
                                            &context->error));
}

uint32_t swoop_add_mesh(swoop_context *context, const swoop_mesh *mesh) {
    if (!context->prepared) return swoop_open_mesh(context, mesh);
    Scene *scene = arrays_to_scene(mesh, context->pool, &context->error);
    PrepareDef def = {.pool = context->pool, .release_sources = true};
    return add(context, scene ? prepared_model_create(scene, &def, &context->error) : NULL);
}

static bool no_such_model(swoop_context *context, uint32_t model) {
    return error_set(&context->error, "there is no model %u", model);
}

bool swoop_place_model(swoop_context *context, uint32_t model, const double matrix[16]) {
    Affine placement, inverse;
    bool is_sound = matrix[12] == 0 && matrix[13] == 0 && matrix[14] == 0 && matrix[15] == 1;
    for (int i = 0; i < 12; i++) is_sound &= fabs(placement.m[i / 4][i % 4] = matrix[i]) < 1e18;
    if (!is_sound || !affine_invert(&placement, &inverse))
        return error_set(&context->error,
                         "the matrix must be finite and invertible, and end with the row 0 0 0 1");
    return context_require_model(context) &&
           (prepared_scene_place(context->prepared, model, &placement) || no_such_model(context, model));
}

bool swoop_hide_model(swoop_context *context, uint32_t model, bool hidden) {
    return context_require_model(context) &&
           (prepared_scene_hide(context->prepared, model, hidden) || no_such_model(context, model));
}

bool swoop_remove_model(swoop_context *context, uint32_t model) {
    return context_require_model(context) &&
           (prepared_scene_remove(context->prepared, model) || no_such_model(context, model));
}
