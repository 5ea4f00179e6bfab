#include "viewport/frame_request.h"

#include "base/memory.h"
#include "settings/value.h"

#include <stdio.h>
#include <string.h>

static void append(RequestFlags *flags, const char *text, size_t count) {
    size_t length = strlen(flags->text);
    snprintf(flags->text + length, sizeof flags->text - length, "%.*s", (int)count, text);
}

static void append_text(RequestFlags *flags, const char *text) { append(flags, text, strlen(text)); }

// Quoted for a POSIX shell, where that is needed.
static void append_path(RequestFlags *flags, const char *path) {
    static const char plain[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789+,-./:=@_";
    const char *quote = path[strspn(path, plain)] ? "'" : "";
    append_text(flags, quote);
    for (; *path; path++) *path == '\'' ? append_text(flags, "'\\''") : append(flags, path, 1);
    append_text(flags, quote);
}

static ValueText format_option(const Settings *settings, OptionId id) {
    return value_format(&options[id], (const char *)settings + options[id].offset);
}

static void append_option(RequestFlags *flags, const Settings *settings, OptionId id) {
    append_text(flags, flags->text[0] ? " --" : "--");
    append_text(flags, options[id].name);
    const void *field = (const char *)settings + options[id].offset;
    if (options[id].type == VALUE_SWITCH && *(const bool *)field) return;
    append_text(flags, "=");
    if (options[id].type == VALUE_PATH)
        append_path(flags, *(const char *const *)field);
    else
        append_text(flags, format_option(settings, id).text);
}

static Settings settings_of_request(const FrameRequest *request, const Settings *opened_with) {
    const FrameDef *frame = &request->frame;
    Settings settings = *opened_with;
    settings.resolution[0] = request->width;
    settings.resolution[1] = request->height;
    settings.camera = frame->camera;
    settings.look = frame->look;
    settings.colour = frame->colour;
    settings.no_background = frame->look.background.a == 0;
    settings.anti_aliasing = frame->anti_aliased ? ANTI_ALIASING_SSAA : ANTI_ALIASING_NONE;
    settings.ambient_occlusion = frame->ambient_occlusion;
    settings.shadows = frame->shadows;
    settings.detail = frame->auto_detail ? DETAIL_AUTO : DETAIL_FULL;
    settings.grid = request->grid;
    settings.axis = request->axis;
    settings.section = frame->section;
    settings.animation_time = request->seconds;
    settings.animation_index = (int)request->clip;
    if (frame->point_size != (float)settings.point_size) settings.point_size = frame->point_size;
    return settings;
}

RequestFlags frame_request_to_flags(const FrameRequest *request, const Settings *settings,
                                    const Scene *scene) {
    static const OptionId always[] = {OPTION_CAMERA_POSITION, OPTION_CAMERA_FOCAL_POINT,
                                      OPTION_CAMERA_VIEW_UP, OPTION_CAMERA_VIEW_ANGLE, OPTION_ANIMATION_TIME};
    static const OptionId when_changed[] = {OPTION_WAVE_POINTS,
                                            OPTION_CELL_SIZE,
                                            OPTION_VERTICAL_SCALE,
                                            OPTION_RESOLUTION,
                                            OPTION_UP,
                                            OPTION_PROJECTION,
                                            OPTION_ENGINE,
                                            OPTION_SHADING,
                                            OPTION_STYLE,
                                            OPTION_COLOR,
                                            OPTION_BACKGROUND_COLOR,
                                            OPTION_NO_BACKGROUND,
                                            OPTION_BACKFACE_TYPE,
                                            OPTION_ANTI_ALIASING,
                                            OPTION_AMBIENT_OCCLUSION,
                                            OPTION_SHADOWS,
                                            OPTION_DETAIL,
                                            OPTION_POINT_SIZE,
                                            OPTION_LIGHT_INTENSITY,
                                            OPTION_GRID,
                                            OPTION_AXIS,
                                            OPTION_SECTION,
                                            OPTION_ANIMATION_INDICES};

    Settings now = settings_of_request(request, settings), plain = settings_default();
    plain.look = scene->look;
    plain.anti_aliasing = ANTI_ALIASING_SSAA;

    RequestFlags flags = {""};
    for (size_t i = 0; i < COUNT_OF(always); i++) append_option(&flags, &now, always[i]);
    if (now.file_count == 0 && (now.scene != plain.scene || now.given[OPTION_SCENE]))
        append_option(&flags, &now, OPTION_SCENE);
    for (size_t i = 0; i < COUNT_OF(when_changed); i++) {
        OptionId id = when_changed[i];
        // What was given may come from the config file, which the flags must then overrule.
        if (now.given[id] || strcmp(format_option(&now, id).text, format_option(&plain, id).text) != 0)
            append_option(&flags, &now, id);
    }
    if (now.drape) append_option(&flags, &now, OPTION_DRAPE);
    return flags;
}
