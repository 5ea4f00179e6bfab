#include "cli/headless.h"

#include "base/clock.h"
#include "base/interrupt.h"
#include "base/output.h"
#include "cli/info.h"
#include "cli/outputs.h"
#include "cli/pictures.h"
#include "cli/usage.h"
#include "viewport/parts.h"

#include <string.h>

// With no files, the built-in scene is the one input.
static size_t input_count(const Batch *batch) {
    return batch->settings->file_count ? batch->inputs.count : 1;
}

static const char *input_name(const Batch *batch, size_t index) {
    return batch->inputs.count ? batch->inputs.paths[index] : builtin_names[batch->settings->scene];
}

typedef struct {
    Batch *batch;
    double seconds;  // spent on reporting, which is no part of loading
    NameList fields; // that the inputs offer
} Reporter;

// Says what there is to say about one input.
static bool report_input(void *context, const char *name, Scene *scene, Error *error) {
    Reporter *reporter = context;
    Batch *batch = reporter->batch;
    const Settings *settings = batch->settings;
    if (settings->info) scene_warn_of_system(scene, batch->first_crs);
    if (!*batch->first_crs) memcpy(batch->first_crs, scene->map.crs, sizeof batch->first_crs);
    batch_warn_of_scene(batch, name, scene);

    if (!settings->info) return true;

    // Figures of parts that were meant to be hidden would mislead. The caller reports the mistake.
    if (settings->file_count <= 1 && !parts_check(scene, settings, error)) return true;
    double start = clock_seconds();
    bool ok = info_print(batch, scene, name, error);
    reporter->seconds += clock_seconds() - start;
    return ok;
}

static Settings settings_for(const Batch *batch, size_t first, size_t count) {
    Settings settings = *batch->settings;
    settings.file_count = batch->inputs.count ? count : 0;
    if (settings.file_count) settings.files = (const char *const *)batch->inputs.paths + first;
    return settings;
}

static Scene *open_inputs(Reporter *reporter, size_t first, size_t count, Error *error) {
    Batch *batch = reporter->batch;
    Settings settings = settings_for(batch, first, count);
    OpenDef def = {.pool = batch->pool,
                   .progress = &batch->meter.progress,
                   .folders = batch->destinations.load.folders,
                   .referred = usage_wants_picture(&settings) ? batch->destinations.load.referred : NULL,
                   .all_fields = settings.info,
                   .offered_fields = &reporter->fields,
                   .needs_no_picture = !usage_wants_picture(&settings),
                   .inspect = report_input,
                   .inspect_context = reporter};
    return viewport_load(&settings, &def, error);
}

// Shows so many inputs in one space, under the name of the first.
static Status run_together(Batch *batch, size_t first, size_t count) {
    Error error;
    const char *name = input_name(batch, first);
    if (!usage_is_sequence(batch->settings) && outputs_are_done(batch, name, 0)) return STATUS_DONE;
    if (!outputs_check_folders(batch, name, &error)) return batch_fail(batch, STATUS_FAILED, &error);

    Reporter reporter = {.batch = batch};
    double start = clock_seconds();
    Scene *scene = open_inputs(&reporter, first, count, &error);
    if (!scene) return batch_fail(batch, STATUS_FAILED, &error);
    destinations_note_loaded(&batch->destinations, first, count);

    Status status = STATUS_DONE;
    if (!viewport_check_clip(batch->settings, scene, name, &error)) {
        error_prefix(&error, "--animation-indices");
        status = batch_fail(batch, STATUS_USAGE, &error);
    } else if (!viewport_check_survey(batch->settings, scene, reporter.fields, &error)) {
        error_prefix(&error, "%s", name);
        status = batch_fail(batch, STATUS_USAGE, &error);
    } else if (batch->settings->list_parts && !info_list_parts(batch, scene, &error)) {
        status = batch_fail(batch, STATUS_FAILED, &error);
    } else if (usage_wants_picture(batch->settings)) {
        Settings settings = settings_for(batch, first, count);
        return pictures_make(batch, &settings, scene, name, clock_seconds() - start - reporter.seconds);
    }
    scene_destroy(scene);
    return status;
}

static Status run_each(Batch *batch) {
    Status status = STATUS_DONE;
    batch->meter.input_count = input_count(batch);
    for (size_t i = 0; i < input_count(batch); i++) {
        batch->meter.input = i;
        // Other shards' inputs claim their names too, so that no two shards write one file.
        Error error;
        bool is_free = outputs_claim(batch, i, input_name(batch, i), &error);
        if (i % (size_t)batch->settings->shard[1] != (size_t)batch->settings->shard[0]) continue;
        status = status_worse(status,
                              is_free ? run_together(batch, i, 1) : batch_fail(batch, STATUS_FAILED, &error));
    }
    return status;
}

static Status run_inputs(Batch *batch) {
    Status status = batch_list_inputs(batch);
    Error error;
    if (!destinations_init(&batch->destinations, &batch->inputs, batch->settings, batch->pool, &error))
        return batch_fail(batch, STATUS_FAILED, &error);
    if (usage_is_batch(batch->settings) ||
        (!usage_wants_picture(batch->settings) && !batch->settings->list_parts))
        return status_worse(status, run_each(batch));
    return status == STATUS_DONE ? run_together(batch, 0, input_count(batch)) : status;
}

Status headless_run(const Settings *settings) {
    interrupt_install();
    Batch batch;
    Error error;
    Status status =
        batch_open(&batch, settings, &error) ? run_inputs(&batch) : batch_fail(&batch, STATUS_FAILED, &error);
    if (settings->strict && batch.has_warned && status == STATUS_DONE) {
        error_set(&error, "there were warnings, which --strict does not allow");
        status = batch_fail(&batch, STATUS_FAILED, &error);
    }
    batch_close(&batch);
    return status;
}
