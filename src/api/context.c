#include "api/context.h"

#include "base/memory.h"
#include "base/printable.h"
#include "settings/options.h"

#include <string.h>

const char *swoop_version(void) { return SWOOP_VERSION; }

swoop_context *swoop_create(int threads) {
    swoop_context *context = memory_zeroed(1, sizeof *context);
    if (!context) return NULL;
    context->settings = settings_default();
    context->pool = pool_create(int_min(int_max(threads, 0), POOL_MAX_THREADS));
    context->viewport = viewport_create(context->pool, SIMD_AUTO, &context->error);
    if (context->viewport) return context;
    swoop_destroy(context);
    return NULL;
}

void swoop_destroy(swoop_context *context) {
    if (!context) return;
    prepared_scene_destroy(context->prepared);
    viewport_destroy(context->viewport);
    pool_destroy(context->pool);
    for (OptionId id = 0; id < OPTION_COUNT; id++) free(context->paths[id]);
    free(context->pixels);
    free(context->figures);
    free(context);
}

const char *swoop_error(const swoop_context *context) { return context->error.message; }

bool context_fail(swoop_context *context) {
    printable_clean(context->error.message);
    return false;
}

bool context_require_model(swoop_context *context) {
    return context->prepared || error_set(&context->error, "no model is open");
}

void context_clean_warnings(Scene *scene) {
    for (size_t i = 0; i < scene->warning_count; i++) printable_clean(scene->warnings[i]);
}

bool context_take_struct(void *own, size_t size, const void *given, size_t least_size, const char *name,
                         Error *error) {
    size_t given_size = *(const size_t *)given;
    memset(own, 0, size);
    if (given_size < least_size || given_size > 4096)
        return error_set(error, "the %s's struct_size must be sizeof(swoop_%s)", name, name);
    // A later version's fields, which this one does not know, must be unused.
    for (size_t i = size; i < given_size; i++)
        if (((const unsigned char *)given)[i]) return error_set(error, "the %s needs a newer libswoop", name);
    memcpy(own, given, given_size < size ? given_size : size);
    return true;
}

static bool set_option(swoop_context *context, OptionId id, const char *value) {
    Error *error = &context->error;
    if (options[id].scope != SCOPE_ANYWHERE) return error_set(error, "only the program has this option");
    if (!value) {
        option_reset(&context->settings, id);
        return true;
    }
    if (options[id].type != VALUE_PATH) return option_set(&context->settings, id, value, error);

    char *copy = memory_copy(value, strlen(value) + 1, 1);
    bool ok = copy ? option_set(&context->settings, id, copy, error) : error_out_of_memory(error);
    free(ok ? context->paths[id] : copy);
    if (ok) context->paths[id] = copy;
    return ok;
}

bool swoop_set(swoop_context *context, const char *name, const char *value) {
    OptionId id = option_named(name);
    if (id == OPTION_COUNT) {
        const char *nearest = option_suggest(name + strspn(name, "-"));
        if (nearest)
            error_set(&context->error, "unknown option; did you mean %s?", nearest);
        else
            error_set(&context->error, "unknown option");
    } else if (set_option(context, id, value)) {
        return true;
    }
    error_prefix(&context->error, "%s", name);
    return context_fail(context);
}

static Vec3 vector_or_zero(const double v[3]) { return v ? (Vec3){v[0], v[1], v[2]} : (Vec3){0, 0, 0}; }

bool swoop_set_camera(swoop_context *context, const double position[3], const double focal_point[3],
                      const double view_up[3], double view_angle) {
    Camera camera = {vector_or_zero(position), vector_or_zero(focal_point), vector_or_zero(view_up),
                     view_angle};
    Error *error = &context->error;
    if (!isfinite(vec3_length(camera.position) + vec3_length(camera.focal_point) +
                  vec3_length(camera.view_up)))
        return error_set(error, "the camera's coordinates must be finite");
    if (position && focal_point && camera_distance(&camera) == 0)
        return error_set(error, "the camera's position and focal point are the same point");
    if (view_up && vec3_length(camera.view_up) == 0) return error_set(error, "the view-up vector is zero");
    if (!(view_angle >= 0 && view_angle <= options[OPTION_CAMERA_VIEW_ANGLE].high))
        return error_set(error, "the view angle must be from 0 to 180 degrees");

    Settings *settings = &context->settings;
    settings->camera = camera;
    settings->given[OPTION_CAMERA_POSITION] = position != NULL;
    settings->given[OPTION_CAMERA_FOCAL_POINT] = focal_point != NULL;
    settings->given[OPTION_CAMERA_VIEW_UP] = view_up != NULL;
    settings->given[OPTION_CAMERA_VIEW_ANGLE] = view_angle > 0;
    return true;
}
