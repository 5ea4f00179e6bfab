#include "cli/camera_path.h"

#include "base/memory.h"
#include "formats/common/text.h"
#include "settings/options.h"

#include <stdio.h>

static Text without_quotes(Text word) {
    while (!text_is_empty(word) && (*word.at == '\'' || *word.at == '"')) word.at++;
    while (!text_is_empty(word) && (word.end[-1] == '\'' || word.end[-1] == '"')) word.end--;
    return word;
}

static bool read_flags(Text line, Settings *settings, Error *error) {
    while (!text_at_line_end(&line)) {
        Text word = without_quotes(text_word(&line));
        for (OptionId id = OPTION_CAMERA_POSITION; id <= OPTION_CAMERA_VIEW_ANGLE; id++) {
            Text rest = word;
            if (!text_take(&rest, "--") || !text_take(&rest, options[id].name)) continue;
            Text value = without_quotes(text_take(&rest, "=") ? rest : text_word(&line));
            char text[256];
            snprintf(text, sizeof text, "%.*s", (int)text_length(value), value.at);
            if (!option_set(settings, id, text, error)) return error_prefix(error, "--%s", options[id].name);
        }
    }
    return true;
}

// Titles and comments name no camera at all.
static bool read_line(CameraPath *path, Text line, Error *error) {
    Settings settings = settings_default();
    settings.camera = path->count ? path->views[path->count - 1] : (Camera){0};
    line = text_trim(line);
    if (text_peek(&line) == '#') return true;
    if (!read_flags(line, &settings, error)) return false;
    int places = settings.given[OPTION_CAMERA_POSITION] + settings.given[OPTION_CAMERA_FOCAL_POINT];
    if (places == 0) return true;
    if (places == 1 || camera_distance(&settings.camera) == 0)
        return error_set(error, "a view needs --camera-position, and --camera-focal-point at another place");
    if (!ARRAY_RESERVE(path->views, path->capacity, path->count + 1)) return error_out_of_memory(error);
    path->views[path->count++] = settings.camera;
    return true;
}

bool camera_path_read(CameraPath *path, const char *file_name, Error *error) {
    enum { LARGEST = 1 << 26 };
    *path = (CameraPath){0};
    File file;
    if (!file_open(&file, file_name, (FileDef){.max_bytes = LARGEST}, error))
        return error_prefix(error, "%s", file_name);
    InputFile input = {.path = file_name, .bytes = file.bytes, .size = file.size, .def = &(LoadDef){0}};
    char *copy = NULL;
    bool ok = input.size == 0 || text_make_utf8(&input, &copy, error);
    Text text = ok && input.size > 0 ? text_of(&input) : text_from_string("");
    for (int number = 1; ok && !text_is_empty(text); number++)
        ok = read_line(path, text_line(&text), error) || error_prefix(error, "line %d", number);
    free(copy);
    file_close(&file);
    if (ok && path->count < 2)
        ok = error_set(error, "expected two views or more, each a line as C prints it in the window");
    return ok || error_prefix(error, "%s", file_name);
}

// Catmull and Rom's spline (1974): it passes through each point, parallel to the chord of its neighbours.
static Vec3 spline(Vec3 before, Vec3 from, Vec3 to, Vec3 after, double t) {
    Vec3 at = vec3_lerp(from, to, t * t * (3 - 2 * t));
    at = vec3_add_scaled(at, vec3_sub(to, before), t * (1 - t) * (1 - t) / 2);
    return vec3_add_scaled(at, vec3_sub(after, from), -t * t * (1 - t) / 2);
}

Camera camera_path_at(const CameraPath *path, double share) {
    size_t last = path->count - 1;
    double place = share * (double)last, t = place - floor(place);
    const Camera *from = &path->views[(size_t)place];
    if (t == 0) return *from;
    const Camera *to = from + 1, *before = from > path->views ? from - 1 : from,
                 *after = to < path->views + last ? to + 1 : to;
    return (Camera){spline(before->position, from->position, to->position, after->position, t),
                    spline(before->focal_point, from->focal_point, to->focal_point, after->focal_point, t),
                    vec3_lerp(vec3_normalize(from->view_up), vec3_normalize(to->view_up), t),
                    from->view_angle + (to->view_angle - from->view_angle) * t};
}
