#include "cli/usage.h"

#include "base/file.h"
#include "base/folder.h"
#include "base/memory.h"
#include "base/output.h"
#include "cli/pattern.h"
#include "formats/reader.h"
#include "settings/options.h"

#include <string.h>
#include <strings.h>

const OutputKind output_kinds[OUTPUT_KIND_COUNT] = {
    {OPTION_OUTPUT, "png jpg jpeg webp"}, {OPTION_DEPTH_OUTPUT, "pfm"},
    {OPTION_NORMAL_OUTPUT, "pfm"},        {OPTION_ID_OUTPUT, "npy"},
    {OPTION_CAMERA_OUTPUT, "json"},       {OPTION_DIFFERENCE_OUTPUT, "png"}};

const char *usage_output(const Settings *settings, int kind) {
    return *(const char *const *)((const char *)settings + options[output_kinds[kind].option].offset);
}

static bool any_output(const Settings *settings, bool (*holds)(const char *pattern)) {
    for (int kind = 0; kind < OUTPUT_KIND_COUNT; kind++)
        if (holds(usage_output(settings, kind))) return true;
    return false;
}

static bool is_given(const char *path) { return path; }
static bool is_stdout(const char *path) { return path && strcmp(path, "-") == 0; }

bool usage_wants_picture(const Settings *settings) {
    return any_output(settings, is_given) || settings->reference || settings->bench;
}

bool usage_wants_window(const Settings *settings) {
    return !usage_wants_picture(settings) && !settings->info && !settings->list_parts;
}

bool usage_is_batch(const Settings *settings) {
    return any_output(settings, pattern_has_model) || pattern_has_model(settings->reference);
}

bool usage_is_sequence(const Settings *settings) {
    if (settings->given[OPTION_FRAMES]) return settings->frames > 1;
    return settings->turntable || settings->camera_path || any_output(settings, pattern_has_frame) ||
           pattern_has_frame(settings->reference);
}

bool usage_writes_to_stdout(const Settings *settings) { return any_output(settings, is_stdout); }

// Catches a slip such as `swoop --output a.stl b.stl`, which would destroy a model.
static bool check_extension(const char *path, const char *right, Error *error) {
    static const char *const pictures[] = {"png", "pfm", "jpg", "jpeg", "gif", "bmp", "tga",  "webp",
                                           "exr", "ppm", "svg", "pdf",  "mp4", "avi", "webm", "mov"};
    const char *extension = path_extension(path);
    if (reader_has_extension(path, right)) return true;
    bool is_other = load_knows_extension(path);
    for (size_t i = 0; i < COUNT_OF(pictures); i++) is_other |= strcasecmp(extension, pictures[i]) == 0;
    return !is_other || error_set(error, "this writes a .%.*s file, so it will not be named %s",
                                  (int)strcspn(right, " "), right, path);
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
        return error_set(error, "a sequence needs {frame} in the name, as in 'frame-{frame:4}.%.*s'",
                         (int)strcspn(extension, " "), extension);
    return true;
}

static bool check_destinations(const Settings *settings, Error *error) {
    for (int kind = 0; kind < OUTPUT_KIND_COUNT; kind++) {
        const char *path = usage_output(settings, kind), *flag = options[output_kinds[kind].option].name;
        if (path && !check_destination(settings, path, output_kinds[kind].extensions, error))
            return error_prefix(error, "--%s", flag);
        for (int other = 0; path && other < kind; other++)
            if (usage_output(settings, other) && strcmp(usage_output(settings, other), path) == 0)
                return error_set(error, "--%s and --%s both name %s",
                                 options[output_kinds[other].option].name, flag, path);
    }
    if (settings->reference && !pattern_check(settings->reference, error))
        return error_prefix(error, "--reference");
    if (settings->output && settings->no_background && reader_has_extension(settings->output, "jpg jpeg"))
        return error_set(error, "a JPEG cannot have --no-background; a PNG or a WebP can");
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
        if (folder_exists(settings->files[i]) && !load_is_one_model(settings->files[i]))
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
    if (typed->hdri_file && !settings->hdri_ambient && !settings->hdri_skybox &&
        usage_wants_picture(settings))
        return error_set(error, "--hdri-file needs --hdri-ambient, --hdri-skybox or both");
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
    if ((typed->given[OPTION_REFERENCE_LOCAL_THRESHOLD] || settings->difference_output) &&
        !settings->reference)
        return error_set(error, "--%s needs --reference",
                         settings->difference_output ? "difference-output" : "reference-local-threshold");
    if ((typed->given[OPTION_SERVE] || typed->given[OPTION_TERMINAL]) &&
        (!usage_wants_window(settings) || (typed->given[OPTION_SERVE] && typed->given[OPTION_TERMINAL])))
        return error_set(error, "--serve and --terminal each show the viewer, so neither goes with the "
                                "other, or with --output and the like");
    if (typed->given[OPTION_CAMERA_INTRINSICS] && usage_wants_window(settings))
        return error_set(error, "--camera-intrinsics is for pictures of a fixed size; add --output");
    if (settings->shard[1] > 1 && !usage_is_batch(settings) &&
        (usage_wants_picture(settings) || !settings->info))
        return error_set(error,
                         "--shard shares out a batch; put {model} in the output's name, or use --info");
    if (settings->camera_output && settings->look.projection == PROJECTION_ANGULAR)
        return error_set(error, "--camera-output cannot describe the angular projection");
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
