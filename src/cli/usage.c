#include "cli/usage.h"

#include "base/file.h"
#include "base/folder.h"
#include "base/memory.h"
#include "base/output.h"
#include "cli/pattern.h"

#include <string.h>
#include <strings.h>

bool usage_wants_picture(const Settings *settings) {
    return settings->output || settings->depth_output || settings->reference || settings->bench;
}

bool usage_wants_window(const Settings *settings) {
    return !usage_wants_picture(settings) && !settings->info && !settings->list_parts;
}

bool usage_is_batch(const Settings *settings) {
    return pattern_has_model(settings->output) || pattern_has_model(settings->depth_output) ||
           pattern_has_model(settings->reference);
}

bool usage_is_sequence(const Settings *settings) {
    if (settings->given[OPTION_FRAMES]) return settings->frames > 1;
    return settings->turntable || settings->camera_path || pattern_has_frame(settings->output) ||
           pattern_has_frame(settings->depth_output) || pattern_has_frame(settings->reference);
}

static bool is_stdout(const char *path) { return path && strcmp(path, "-") == 0; }

bool usage_writes_to_stdout(const Settings *settings) {
    return is_stdout(settings->output) || is_stdout(settings->depth_output);
}

// Catches a slip such as `swoop --output a.stl b.stl`, which would destroy a model.
static bool check_extension(const char *path, const char *right, Error *error) {
    static const char *const pictures[] = {"png", "pfm", "jpg", "jpeg", "gif", "bmp", "tga",  "webp",
                                           "exr", "ppm", "svg", "pdf",  "mp4", "avi", "webm", "mov"};
    const char *extension = path_extension(path);
    if (strcasecmp(extension, right) == 0) return true;
    bool is_other = load_knows_extension(path);
    for (size_t i = 0; i < COUNT_OF(pictures); i++) is_other |= strcasecmp(extension, pictures[i]) == 0;
    return !is_other || error_set(error, "this writes a .%s file, so it will not be named %s", right, path);
}

static bool check_destination(const Settings *settings, const char *path, const char *extension,
                              Error *error) {
    if (is_stdout(path))
        return !output_is_terminal(stdout) ||
               error_set(error, "standard output is a terminal; pipe it, or name a file");
    if (!pattern_check(path, error) || !check_extension(path, extension, error)) return false;
    if (usage_is_batch(settings) && !pattern_has_model(path))
        return error_set(error, "the name needs {model} too, or each input would overwrite the last");
    if (usage_is_sequence(settings) && !pattern_has_frame(path))
        return error_set(error, "a sequence needs {frame} in the name, as in 'frame-{frame:4}.%s'",
                         extension);
    return true;
}

static bool check_destinations(const Settings *settings, Error *error) {
    if (settings->output && !check_destination(settings, settings->output, "png", error))
        return error_prefix(error, "--output");
    if (settings->depth_output && !check_destination(settings, settings->depth_output, "pfm", error))
        return error_prefix(error, "--depth-output");
    if (settings->reference && !pattern_check(settings->reference, error))
        return error_prefix(error, "--reference");
    if (settings->output && settings->depth_output && strcmp(settings->output, settings->depth_output) == 0)
        return error_set(error, "--output and --depth-output both name %s", settings->output);
    if (usage_writes_to_stdout(settings) &&
        (settings->info || settings->list_parts || settings->bench || settings->reference))
        return error_set(error, "--%s prints to standard output, so the picture must go to a file",
                         settings->info         ? "info"
                         : settings->list_parts ? "list-parts"
                         : settings->bench      ? "bench"
                                                : "reference");
    return true;
}

static bool check_inputs(const Settings *settings, const Settings *typed, Error *error) {
    if (typed->given[OPTION_SCENE] && settings->file_count)
        return error_set(error, "--scene shows a built-in scene, so it does not go with %s",
                         settings->files[0]);
    if (!usage_wants_picture(settings) || usage_is_batch(settings) || settings->file_mode == FILES_ALL)
        return true;
    for (size_t i = 0; i < settings->file_count; i++)
        if (folder_exists(settings->files[i]))
            return error_set(error,
                             "%s is a folder; to draw each model in it, use --output '{model}.png', or "
                             "--multi-file-mode all for one mosaic",
                             settings->files[i]);
    return true;
}

static bool check_jobs(const Settings *settings, const Settings *typed, Error *error) {
    const char *sequence_flag = typed->turntable     ? "--turntable"
                                : typed->camera_path ? "--camera-path"
                                : typed->frames > 1  ? "--frames"
                                                     : NULL;
    if (settings->turntable && settings->camera_path)
        return error_set(error, "--turntable and --camera-path each move the camera; choose one");
    if (typed->clipping.thickness > 0 && vec3_length(settings->section.normal) == 0 &&
        !settings->given[OPTION_PROFILE] && usage_wants_picture(settings))
        return error_set(error, "--section-thickness needs --section or --profile");
    if (typed->compare_to && settings->file_count == 0)
        return error_set(error, "--compare-to needs a file to compare");
    if (sequence_flag && settings->bench)
        return error_set(error, "--bench draws its own frames, so it does not go with %s", sequence_flag);
    if (sequence_flag && !usage_wants_picture(settings))
        return error_set(error, "%s writes pictures; add --output 'frame-{frame:4}.png'", sequence_flag);
    if (typed->watch && !usage_wants_window(settings))
        return error_set(error, "--watch needs the window, which --output, --info and the like do without");
    if (typed->given[OPTION_WARP_SCALE] && !*settings->warp && !usage_wants_window(settings))
        return error_set(error, "--warp-scale needs --warp");
    if (typed->given[OPTION_REFERENCE_THRESHOLD] && !settings->reference)
        return error_set(error, "--reference-threshold needs --reference");
    return true;
}

bool usage_check(const Settings *settings, const Settings *typed, Error *error) {
    if (!cpu_supports(settings->simd))
        return error_set(error, "--simd: this processor has no %s; its widest is %s",
                         simd_names[settings->simd], simd_names[cpu_widest_simd()]);
    if (settings->given[OPTION_CAMERA_POSITION] && settings->given[OPTION_CAMERA_FOCAL_POINT] &&
        camera_distance(&settings->camera) == 0)
        return error_set(error, "--camera-position and --camera-focal-point are the same point");
    return check_jobs(settings, typed, error) && check_inputs(settings, typed, error) &&
           check_destinations(settings, error);
}
