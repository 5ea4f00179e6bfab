#include "cli/batch.h"

#include "base/memory.h"
#include "base/output.h"
#include "base/printable.h"
#include "cli/usage.h"

#include <string.h>

static bool add_input(PathList *inputs, const char *path, bool is_recursive, Error *error) {
    if (!folder_exists(path)) return path_list_add(inputs, path, error);
    size_t before = inputs->count;
    return (is_recursive ? folder_list_deep : folder_list)(path, load_suits_browsing, inputs, error) &&
           (inputs->count > before || error_set(error, "%s: the folder holds no models", path));
}

Status batch_list_inputs(Batch *batch) {
    Status status = STATUS_DONE;
    for (size_t i = 0; i < batch->settings->file_count; i++) {
        Error error;
        if (!add_input(&batch->inputs, batch->settings->files[i], batch->settings->recursive, &error))
            status = batch_fail(batch, STATUS_FAILED, &error);
    }
    return status;
}

static bool allocate_picture(const Settings *settings, Picture *picture, Error *error) {
    *picture = (Picture){.width = settings->resolution[0], .height = settings->resolution[1]};
    size_t count = (size_t)picture->width * (size_t)picture->height;
    bool needs_depth = settings->depth_output != NULL;
    picture->pixels = memory_aligned(count, sizeof *picture->pixels);
    picture->depth = needs_depth ? memory_aligned(count, sizeof *picture->depth) : NULL;
    picture->normals = settings->normal_output ? memory_aligned(count, sizeof(float[3])) : NULL;
    picture->part_ids = settings->id_output ? memory_aligned(count, sizeof *picture->part_ids) : NULL;
    return (picture->pixels && (picture->depth || !needs_depth) &&
            (picture->normals || !settings->normal_output) && (picture->part_ids || !settings->id_output)) ||
           error_out_of_memory(error);
}

bool batch_open(Batch *batch, const Settings *settings, Error *error) {
    *batch = (Batch){.settings = settings, .pool = pool_create(settings->threads)};
    if (!settings->quiet) meter_start(&batch->meter);
    if (!usage_wants_picture(settings)) return true;
    if (settings->camera_path && !camera_path_read(&batch->path, settings->camera_path, error)) return false;
    batch->viewport = viewport_create(batch->pool, settings->simd, error);
    return batch->viewport && allocate_picture(settings, &batch->picture, error);
}

void batch_close(Batch *batch) {
    meter_stop(&batch->meter);
    free(batch->picture.pixels);
    free(batch->picture.depth);
    free(batch->picture.normals);
    free(batch->picture.part_ids);
    free(batch->path.views);
    viewport_destroy(batch->viewport);
    pool_destroy(batch->pool);
    destinations_release(&batch->destinations);
    path_list_release(&batch->inputs);
}

Status batch_fail(Batch *batch, Status status, const Error *error) {
    meter_clear(&batch->meter);
    printable_report("", error->message);
    return status;
}

void batch_warn(Batch *batch, const char *message) {
    batch->has_warned = true;
    if (batch->settings->quiet) return;
    meter_clear(&batch->meter);
    printable_report("warning: ", message);
}

void batch_warn_of_scene(Batch *batch, const char *name, Scene *scene) {
    while (scene->reported_count < scene->warning_count) {
        Error warning;
        error_set(&warning, "%s: %s", name, scene->warnings[scene->reported_count++]);
        batch_warn(batch, warning.message);
    }
}

static bool write_line(FILE *file, const void *text) { return fprintf(file, "%s\n", (const char *)text) > 0; }

bool batch_print(Batch *batch, json_t *object, int digits, Error *error) {
    // Escaping all but ASCII keeps a file's control characters from reaching a terminal.
    char *line = json_dumps(object, JSON_ENSURE_ASCII | JSON_REAL_PRECISION(digits));
    json_decref(object);
    if (!line) return error_out_of_memory(error);
    meter_clear(&batch->meter);
    bool ok = output_write("-", write_line, line, error);
    free(line);
    return ok;
}
