#include "cli/studio.h"

#include "base/memory.h"
#include "base/output.h"
#include "base/printable.h"
#include "cli/usage.h"

#include <string.h>

static bool add_input(PathList *inputs, const char *path, Error *error) {
    if (!folder_exists(path)) return path_list_add(inputs, path, error);
    size_t before = inputs->count;
    return folder_list(path, load_suits_browsing, inputs, error) &&
           (inputs->count > before || error_set(error, "%s: the folder holds no models", path));
}

Status studio_list_inputs(Studio *studio) {
    Status status = STATUS_DONE;
    for (size_t i = 0; i < studio->settings->file_count; i++) {
        Error error;
        if (!add_input(&studio->inputs, studio->settings->files[i], &error))
            status = studio_fail(studio, STATUS_FAILED, &error);
    }
    return status;
}

static bool allocate_picture(const Settings *settings, Picture *picture, Error *error) {
    *picture = (Picture){.width = settings->resolution[0], .height = settings->resolution[1]};
    size_t count = (size_t)picture->width * (size_t)picture->height;
    bool needs_depth = settings->depth_output || settings->grid;
    picture->pixels = memory_aligned(count, sizeof *picture->pixels);
    picture->depth = needs_depth ? memory_aligned(count, sizeof *picture->depth) : NULL;
    return (picture->pixels && (picture->depth || !needs_depth)) || error_out_of_memory(error);
}

bool studio_open(Studio *studio, const Settings *settings, Error *error) {
    *studio = (Studio){.settings = settings, .pool = pool_create(settings->threads)};
    if (!settings->quiet) meter_start(&studio->meter);
    if (!usage_wants_picture(settings)) return true;
    studio->renderer = renderer_create(studio->pool, settings->simd, error);
    return studio->renderer && allocate_picture(settings, &studio->picture, error);
}

void studio_close(Studio *studio) {
    meter_stop(&studio->meter);
    free(studio->picture.pixels);
    free(studio->picture.depth);
    if (studio->renderer) renderer_destroy(studio->renderer);
    pool_destroy(studio->pool);
    path_list_release(&studio->inputs);
}

bool studio_draw(Studio *studio, Stage *stage, const Shot *shot, FrameStats *stats, Error *error) {
    scene_pose(stage->scene, shot->clip, shot->seconds, studio->pool);
    return shot_draw(shot, studio->renderer, stage, &studio->picture, stats, error);
}

Status studio_fail(Studio *studio, Status status, const Error *error) {
    meter_clear(&studio->meter);
    printable_report("", error->message);
    return status;
}

void studio_warn(Studio *studio, const char *message) {
    if (studio->settings->quiet) return;
    meter_clear(&studio->meter);
    printable_report("warning: ", message);
}

static bool write_line(FILE *file, const void *text) { return fprintf(file, "%s\n", (const char *)text) > 0; }

bool studio_print(Studio *studio, json_t *object, int digits, Error *error) {
    // Escaping all but ASCII keeps a file's control characters from reaching a terminal.
    char *line = json_dumps(object, JSON_ENSURE_ASCII | JSON_REAL_PRECISION(digits));
    json_decref(object);
    if (!line) return error_out_of_memory(error);
    meter_clear(&studio->meter);
    bool ok = output_write("-", write_line, line, error);
    free(line);
    return ok;
}

json_t *studio_json_text(const char *text) {
    char *copy = memory_copy(text, strlen(text) + 1, 1);
    if (copy) printable_repair(copy);
    json_t *string = json_string(copy);
    free(copy);
    return string;
}
