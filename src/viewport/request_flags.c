#include "viewport/frame_request.h"

#include "base/memory.h"
#include "settings/value.h"
#include "viewport/survey.h"

#include <stdio.h>
#include <string.h>

static void append(RequestFlags *flags, const char *text, size_t count) {
    size_t length = strlen(flags->text);
    snprintf(flags->text + length, sizeof flags->text - length, "%.*s", (int)count, text);
}

static void append_text(RequestFlags *flags, const char *text) { append(flags, text, strlen(text)); }

// Quoted for a POSIX shell, where that is needed.
static void append_word(RequestFlags *flags, const char *path) {
    static const char plain[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789#+,-./:=@_";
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
        append_word(flags, *(const char *const *)field);
    else if (options[id].type == VALUE_NAME)
        append_word(flags, field);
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
    settings.outlines = frame->outlines;
    settings.overhang_angle = frame->overhang_angle;
    if (frame->clearness != 1 - (float)settings.opacity) settings.opacity = 1 - frame->clearness;
    settings.detail = frame->auto_detail ? DETAIL_AUTO : DETAIL_FULL;
    settings.channel = frame->channel;
    settings.hdri_ambient = request->scenery.hdri_ambient;
    settings.hdri_skybox = request->scenery.hdri_skybox;
    settings.ground_shadow = request->scenery.ground_shadow;
    settings.grid = request->grid;
    settings.axis = request->axis;
    settings.section = frame->section;
    settings.animation_time = request->seconds;
    settings.animation_index = (int)request->clip;
    settings.clipping = frame->clipping;
    settings.colouring = frame->colouring;
    settings.coloring_range[0] = frame->colouring.scale.low;
    settings.coloring_range[1] = frame->colouring.scale.high;
    settings.scalar_bar = *request->figure.legend.title;
    settings.scale_bar = request->figure.scale_bar;
    memcpy(settings.sun, request->sun, sizeof settings.sun);
    if (frame->point_scale > 0 && frame->point_scale != (float)settings.point_scale)
        settings.point_scale = frame->point_scale;
    if (frame->point_size != (float)settings.point_size) settings.point_size = frame->point_size;
    return settings;
}

// A ramp or a range is named only if it is not the field's own.
static void append_colouring(RequestFlags *flags, const Settings *now, const Scene *scene) {
    const SceneColouring *shown = &now->colouring;
    SceneColouring own = colouring_of_meshes(scene);
    bool is_own = *shown->name && strcmp(own.name, shown->name) == 0 && shown->scale.ramp == own.scale.ramp &&
                  own.scale.ramp >= RAMP_NAMED_COUNT;
    if (is_own && now->given[OPTION_COLORING_ARRAY]) append_text(flags, " --coloring-array=");
    if (!is_own && (*shown->name || now->given[OPTION_COLORING_ARRAY] || now->compare_to))
        append_option(flags, now, OPTION_COLORING_ARRAY);
    if (!*shown->name) return;
    Colouring usual =
        is_own ? own.scale : colouring_by(scene, shown->name, shown->scale.component, shown->by_cells).scale;
    if (quantity_named(shown->name) == QUANTITY_FIELD && shown->scale.component >= 0)
        append_option(flags, now, OPTION_COLORING_COMPONENT);
    if (shown->by_cells) append_option(flags, now, OPTION_COLORING_BY_CELLS);
    if (ramp_is_categorical(shown->scale.ramp)) return;
    if (shown->scale.ramp != usual.ramp) append_option(flags, now, OPTION_COLORMAP_FILE);
    if (shown->scale.low != usual.low || shown->scale.high != usual.high || ramp_is_categorical(usual.ramp) ||
        now->given[OPTION_COLORING_RANGE])
        append_option(flags, now, OPTION_COLORING_RANGE);
}

static void append_lists(RequestFlags *flags, const FrameRequest *request, const Settings *settings) {
    if (settings->given[OPTION_FILTER]) append_option(flags, settings, OPTION_FILTER);
    for (size_t i = 0; i < request->frame.filters.count; i++) {
        append_text(flags, " --filter=");
        append_word(flags, value_format_filter(&request->frame.filters.filters[i]).text);
    }
    for (OptionId id = OPTION_HIDE; id <= OPTION_SEE_THROUGH; id++) {
        if (settings->given[id]) append_option(flags, settings, id);
        FOR_EACH_GLOB(glob, (const Globs *)(const void *)((const char *)settings + options[id].offset)) {
            append_text(flags, " --");
            append_text(flags, options[id].name);
            append_text(flags, "=");
            append_word(flags, glob);
        }
    }
    if (settings->given[OPTION_MEASURE]) append_option(flags, settings, OPTION_MEASURE);
    for (int i = 0; i < request->figure.ruler.line.count; i++) {
        append_text(flags, " --measure=");
        append_text(flags, value_format_point(request->figure.ruler.line.points[i]).text);
    }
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
                                            OPTION_SECTION_THICKNESS,
                                            OPTION_CLIP_BOX,
                                            OPTION_POINT_SCALE,
                                            OPTION_COLORING_SCALAR_BAR,
                                            OPTION_CONTOURS,
                                            OPTION_SCALE_BAR,
                                            OPTION_MULTI_FILE_MODE,
                                            OPTION_UNIT,
                                            OPTION_OUTLINES,
                                            OPTION_OVERHANG_ANGLE,
                                            OPTION_OPACITY,
                                            OPTION_WARP_SCALE,
                                            OPTION_ANIMATION_INDICES,
                                            OPTION_CHANNEL,
                                            OPTION_HDRI_AMBIENT,
                                            OPTION_HDRI_SKYBOX,
                                            OPTION_GROUND_SHADOW};

    Settings now = settings_of_request(request, settings), plain = settings_default();
    now.contours = request->contours / survey_exaggeration(scene);
    now.given[OPTION_SHADING] |= vec3_length(request->frame.sun) > 0; // which --sun would otherwise choose
    now.given[OPTION_PROJECTION] |= now.camera_index >= 0;
    plain.look = scene->look;
    plain.outlines = scene->is_cad;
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
    if (*now.warp) append_option(&flags, &now, OPTION_WARP);
    if (now.hdri_file) append_option(&flags, &now, OPTION_HDRI_FILE);
    if (now.drape) append_option(&flags, &now, OPTION_DRAPE);
    if (now.compare_to) append_option(&flags, &now, OPTION_COMPARE_TO);
    if (vec3_length(request->frame.sun) > 0) append_option(&flags, &now, OPTION_SUN);
    append_colouring(&flags, &now, scene);
    append_lists(&flags, request, &now);
    return flags;
}
