#include "cli/outputs.h"

#include "base/file.h"
#include "base/output.h"
#include "cli/survey.h"
#include "cli/usage.h"
#include "images/picture_file.h"
#include "viewport/calibration.h"

#include <float.h>
#include <string.h>
#include <sys/stat.h>

// With several folders it starts at their own names, which keeps them apart too.
static const char *own_part(const Settings *settings, const char *path) {
    for (size_t i = 0; settings->recursive && i < settings->file_count; i++) {
        size_t length = strlen(settings->files[i]);
        while (length > 0 && settings->files[i][length - 1] == '/') length--;
        if (strncmp(path, settings->files[i], length) != 0 || path[length] != '/') continue;
        const char *below = path + length + strspn(path + length, "/"), *start = path + length;
        while (start > path && start[-1] != '/') start--;
        return settings->file_count > 1 && *start != '.' && *start != '/' ? start : below;
    }
    return path_name(path);
}

FileName outputs_name(const Batch *batch, const char *pattern, const char *name, int frame) {
    return pattern_expand(pattern, own_part(batch->settings, name), frame);
}

bool outputs_claim(Batch *batch, size_t input, const char *name, Error *error) {
    for (int kind = 0; kind < OUTPUT_KIND_COUNT; kind++) {
        const char *pattern = usage_output(batch->settings, kind);
        if (pattern_has_model(pattern))
            return destinations_claim(&batch->destinations, input, outputs_name(batch, pattern, name, 0).text,
                                      error);
    }
    return true;
}

bool outputs_check_folders(const Batch *batch, const char *name, Error *error) {
    for (int kind = 0; kind < OUTPUT_KIND_COUNT; kind++) {
        const char *pattern = usage_output(batch->settings, kind);
        if (!pattern) continue;
        FileName path = outputs_name(batch, pattern, name, 0);
        for (char *slash = path.text + strcspn(pattern, "{");
             batch->settings->recursive && (slash = strchr(slash, '/')); *slash++ = '/') {
            *slash = '\0';
            mkdir(path.text, 0777);
        }
        if (!output_check_folder(path.text, error)) return false;
    }
    return true;
}

// A file is written whole or not at all, so one that exists is finished.
bool outputs_are_done(const Batch *batch, const char *name, int frame) {
    bool has_any = false;
    for (int kind = 0; batch->settings->skip_existing && kind < OUTPUT_KIND_COUNT; kind++) {
        const char *pattern = usage_output(batch->settings, kind);
        if (pattern && !file_is_regular(outputs_name(batch, pattern, name, frame).text)) return false;
        has_any |= pattern != NULL;
    }
    return has_any;
}

static json_t *matrix(const double *values, size_t side) {
    json_t *rows = json_array();
    for (size_t i = 0; i < side * side; i++) {
        if (i % side == 0) json_array_append_new(rows, json_array());
        json_array_append_new(json_array_get(rows, i / side), report_real(values[i]));
    }
    return rows;
}

static bool write_camera(FILE *file, const void *context) {
    const FrameRequest *request = context;
    Calibration calibration = calibration_of(request);
    json_t *camera = json_pack("{si si ss so so}", "width", request->width, "height", request->height,
                               "projection", projection_names[request->frame.look.projection], "intrinsics",
                               matrix(calibration.intrinsics, 3), "pose", matrix(calibration.pose, 4));
    bool ok = json_dumpf(camera, file, JSON_REAL_PRECISION(DBL_DECIMAL_DIG)) == 0 && fputc('\n', file) != EOF;
    json_decref(camera);
    return ok;
}

static bool write_one(Batch *batch, OptionId option, const char *path, const Scene *scene,
                      const FrameRequest *request, Error *error) {
    const Picture *picture = &batch->picture;
    int width = picture->width, height = picture->height;
    switch (option) {
    case OPTION_OUTPUT:
        return picture_file_write(path, &(PngDef){picture->pixels, width, height, .pool = batch->pool},
                                  error) &&
               survey_write_world_file(batch, scene, request, path, error);
    case OPTION_DEPTH_OUTPUT:
        return picture_file_write_pfm(path, picture->depth, width, height, error);
    case OPTION_NORMAL_OUTPUT:
        return picture_file_write_vectors(path, picture->normals, width, height, error);
    case OPTION_ID_OUTPUT:
        return picture_file_write_npy(path, picture->part_ids, width, height, error);
    default:
        return option != OPTION_CAMERA_OUTPUT || output_write(path, write_camera, request, error);
    }
}

bool outputs_write(Batch *batch, const Scene *scene, const FrameRequest *request, const char *name, int frame,
                   Error *error) {
    FileName paths[OUTPUT_KIND_COUNT];
    for (int kind = 0; kind < OUTPUT_KIND_COUNT; kind++) {
        const char *pattern = usage_output(batch->settings, kind), *path = paths[kind].text;
        paths[kind] = outputs_name(batch, pattern ? pattern : "", name, frame);
        if (!pattern) continue;
        // Two spellings of one name show only once the file exists.
        for (int other = 0; other < kind; other++)
            if (file_is_regular(path) && file_is_same(path, paths[other].text))
                return error_set(error, "%s holds the picture, and is not overwritten with its %s", path,
                                 output_kinds[kind].option == OPTION_DEPTH_OUTPUT ? "depths"
                                                                                  : "other outputs");
        if (!destinations_check(&batch->destinations, path, error) ||
            !write_one(batch, output_kinds[kind].option, path, scene, request, error))
            return false;
    }
    return true;
}
