#include "settings/options.h"

#include "base/memory.h"
#include "scene/wave.h"
#include "settings/suggest.h"
#include "settings/value.h"

#include <string.h>

#define FIELD(member) .offset = offsetof(Settings, member), .size = sizeof((Settings *)0)->member
#define SWITCH(member) .type = VALUE_SWITCH, FIELD(member)
#define SWITCH_FOR(option, value) .type = VALUE_SWITCH, .sets = (option), .choice = (value)
#define INTEGER(member, from, to) .type = VALUE_INTEGER, FIELD(member), .low = (from), .high = (to)
#define NUMBER(member, from, to) .type = VALUE_NUMBER, FIELD(member), .low = (from), .high = (to)
#define POSITIVE(member, to) NUMBER(member, 0, to), .above_low = true
#define CHOICE(member, names) \
    .type = VALUE_CHOICE, FIELD(member), .choices = (names), .choice_count = COUNT_OF(names)
#define VALUE(value_type, member) .type = (value_type), FIELD(member)

static const char *const anti_aliasing_names[ANTI_ALIASING_COUNT] = {"none", "ssaa"};
static const char *const detail_names[DETAIL_COUNT] = {"full", "auto"};

static const char *const terminal_names[TERMINAL_KIND_COUNT] = {"auto", "kitty", "sixel", "iterm", "blocks"};
static const char *const file_mode_names[FILE_MODE_COUNT] = {"single", "all"};

const Option options[OPTION_COUNT] = {
    [OPTION_SCENE] = {"scene", "NAME", "The built-in scene to show when no file is named",
                      .heading = "What to open", CHOICE(scene, builtin_names), .scope = SCOPE_PROGRAM},
    [OPTION_WAVE_POINTS] = {"wave-points", "N", "Points along each side of the wave (default 50)",
                            INTEGER(wave_points, WAVE_MIN_POINTS, WAVE_MAX_POINTS), .scope = SCOPE_PROGRAM},
    [OPTION_CELL_SIZE] = {"cell-size", "SIZE", "Width of a terrain's cells, in the unit of its heights",
                          POSITIVE(cell_size, 1e12)},
    [OPTION_VERTICAL_SCALE] = {"vertical-scale", "K", "A factor on a terrain's heights",
                               POSITIVE(vertical_scale, 1e12)},
    [OPTION_DRAPE] = {"drape", "FILE", "An image to lay over a terrain, north at the top",
                      VALUE(VALUE_PATH, drape)},
    [OPTION_COMPARE_TO] = {"compare-to", "FILE", "Colour by the distance to this mesh or scan, and report it",
                           VALUE(VALUE_PATH, compare_to)},
    [OPTION_UNIT] = {"unit", "NAME",
                     "The file's unit, such as mm or in. It is stated, and nothing is converted",
                     VALUE(VALUE_UNIT, unit)},
    [OPTION_MULTI_FILE_MODE] = {"multi-file-mode", "NAME",
                                "Whether a folder's models are shown in turn, or together as a mosaic",
                                CHOICE(file_mode, file_mode_names), .scope = SCOPE_PROGRAM},
    [OPTION_MEMORY] = {"memory", "MIB",
                       "The most memory for clouds and terrain; by default half of what there is",
                       POSITIVE(memory, 1e12)},
    [OPTION_CACHE_DIR] = {"cache-dir", "DIR",
                          "Where the pages of large inputs are kept; by default ~/.cache/swoop",
                          VALUE(VALUE_PATH, cache_dir)},
    [OPTION_CACHE_SIZE] = {"cache-size", "MIB", "The most that the cache may hold; by default 51200",
                           POSITIVE(cache_size, 1e12)},
    [OPTION_NO_CACHE] = {"no-cache", NULL, "Keep nothing on disk between runs", SWITCH(no_cache)},
    [OPTION_MAX_SIZE] = {"max-size", "MIB", "Refuse larger files", POSITIVE(max_size, 1e12)},
    [OPTION_WATCH] = {"watch", NULL, "Reload when the file changes, and keep the camera", SWITCH(watch),
                      .scope = SCOPE_PROGRAM},

    [OPTION_SERVE] = {"serve", "PORT",
                      "Show the viewer in a browser, on this port of loopback; alone, on any",
                      .heading = "Without a display", INTEGER(port, 0, 65535), .implied = "0",
                      .scope = SCOPE_COMMAND_LINE},
    [OPTION_SERVE_HOST] = {"serve-host", "NAME", "Also admit requests that come through a proxy of this name",
                           VALUE(VALUE_PATH, serve_host), .scope = SCOPE_PROGRAM},
    [OPTION_TERMINAL] = {"terminal", "KIND", "Show the viewer in this terminal",
                         CHOICE(terminal, terminal_names), .implied = "auto", .scope = SCOPE_COMMAND_LINE},

    [OPTION_OUTPUT] =
        {"output", "FILE",
         "Write a PNG, JPEG or WebP; - is standard output. {model} draws each input on its own, and {frame} "
         "or {frame:4} numbers frames",
         .heading = "Without a window", .letter = 'o', VALUE(VALUE_PATH, output), .scope = SCOPE_PROGRAM},
    [OPTION_DEPTH_OUTPUT] = {"depth-output", "FILE", "Write each pixel's depth as a PFM, in the file's units",
                             VALUE(VALUE_PATH, depth_output), .scope = SCOPE_PROGRAM},
    [OPTION_NORMAL_OUTPUT] = {"normal-output", "FILE",
                              "Write each pixel's normal as a PFM, in the file's axes",
                              VALUE(VALUE_PATH, normal_output), .scope = SCOPE_PROGRAM},
    [OPTION_ID_OUTPUT] = {"id-output", "FILE", "Write the id of each pixel's part as a .npy",
                          VALUE(VALUE_PATH, id_output), .scope = SCOPE_PROGRAM},
    [OPTION_CAMERA_OUTPUT] = {"camera-output", "FILE", "Write the camera's pose and intrinsics as JSON",
                              VALUE(VALUE_PATH, camera_output), .scope = SCOPE_PROGRAM},
    [OPTION_REFERENCE] = {"reference", "FILE", "Compare the picture with this PNG, and exit 3 if they differ",
                          VALUE(VALUE_PATH, reference), .scope = SCOPE_PROGRAM},
    [OPTION_REFERENCE_THRESHOLD] = {"reference-threshold", "T",
                                    "The largest difference that passes, from 0 to 1 (default 0.04)",
                                    NUMBER(reference_threshold, 0, 1), .scope = SCOPE_PROGRAM},
    [OPTION_REFERENCE_LOCAL_THRESHOLD] = {"reference-local-threshold", "T",
                                          "The same within any square of 16 pixels (default 1)",
                                          NUMBER(reference_local_threshold, 0, 1), .scope = SCOPE_PROGRAM},
    [OPTION_DIFFERENCE_OUTPUT] = {"difference-output", "FILE",
                                  "Write a PNG that is red where the reference differs",
                                  VALUE(VALUE_PATH, difference_output), .scope = SCOPE_PROGRAM},
    [OPTION_STRICT] = {"strict", NULL, "Exit 1 after a warning", SWITCH(strict), .scope = SCOPE_PROGRAM},
    [OPTION_RECURSIVE_DIR_ADD] = {"recursive-dir-add", NULL,
                                  "Look in subfolders too, and keep them in {model}", SWITCH(recursive),
                                  .scope = SCOPE_PROGRAM},
    [OPTION_SHARD] = {"shard", "K/N", "Take every Nth input of a batch, from the Kth, counting from 0",
                      VALUE(VALUE_SHARD, shard), .scope = SCOPE_COMMAND_LINE},
    [OPTION_SKIP_EXISTING] = {"skip-existing", NULL, "Leave out pictures whose files all exist",
                              SWITCH(skip_existing), .scope = SCOPE_PROGRAM},
    [OPTION_INFO] = {"info", NULL, "Print counts, bounds, area and volume, as one line of JSON a file",
                     SWITCH(info), .scope = SCOPE_PROGRAM},
    [OPTION_LIST_PARTS] = {"list-parts", NULL,
                           "Print each part's id, name, path and size, as one line of JSON",
                           SWITCH(list_parts), .scope = SCOPE_PROGRAM},
    [OPTION_BENCH] = {"bench", "N", "Time N frames once around the focal point, and print one line of JSON",
                      INTEGER(bench, 1, 1e6), .scope = SCOPE_PROGRAM},

    [OPTION_RESOLUTION] = {"resolution", "W,H", "Size of the picture or the window (default 1600,800)",
                           .heading = "Camera", VALUE(VALUE_SIZE, resolution), .low = 1,
                           .high = PICTURE_MAX_SIDE, .scope = SCOPE_PROGRAM},
    [OPTION_CAMERA_POSITION] = {"camera-position", "X,Y,Z", "Where the eye is, in the file's coordinates",
                                VALUE(VALUE_POINT, camera.position)},
    [OPTION_CAMERA_FOCAL_POINT] = {"camera-focal-point", "X,Y,Z", "What it looks at",
                                   VALUE(VALUE_POINT, camera.focal_point)},
    [OPTION_CAMERA_VIEW_UP] = {"camera-view-up", "X,Y,Z", "The direction that points up in the picture",
                               VALUE(VALUE_DIRECTION, camera.view_up)},
    [OPTION_CAMERA_VIEW_ANGLE] = {"camera-view-angle", "DEG", "Vertical field of view (default 30)",
                                  POSITIVE(camera.view_angle, 180)},
    [OPTION_CAMERA_DIRECTION] = {"camera-direction", "X,Y,Z", "The line of sight, unless the eye is given",
                                 VALUE(VALUE_DIRECTION, direction)},
    [OPTION_CAMERA_AZIMUTH_ANGLE] = {"camera-azimuth-angle", "DEG",
                                     "Then take the eye around the focal point", NUMBER(azimuth, -1e6, 1e6)},
    [OPTION_CAMERA_ELEVATION_ANGLE] = {"camera-elevation-angle", "DEG", "Then raise it",
                                       NUMBER(elevation, -1e6, 1e6)},
    [OPTION_CAMERA_ZOOM_FACTOR] = {"camera-zoom-factor", "K", "Then bring it so many times nearer",
                                   NUMBER(zoom, 1e-6, 1e6)},
    [OPTION_CAMERA_POSE] = {"camera-pose", "MATRIX",
                            "From the camera to the scene, row by row, in OpenCV's axes",
                            VALUE(VALUE_POSE, pose)},
    [OPTION_CAMERA_INTRINSICS] = {"camera-intrinsics", "FX,FY,CX,CY",
                                  "Focal lengths and principal point, in pixels",
                                  VALUE(VALUE_LENS, intrinsics)},
    [OPTION_CAMERA_INDEX] = {"camera-index", "I", "Start from one of the file's cameras, counting from 0",
                             INTEGER(camera_index, -1, 1e6)},
    [OPTION_VIEW] = {"view", "NAME", "Show the whole model from one side", CHOICE(view, view_names)},
    [OPTION_UP] = {"up", "AXIS", "The model's vertical, such as +Y or +Z; by default the format's habit",
                   VALUE(VALUE_AXIS, up)},
    [OPTION_PROJECTION] = {"projection", "NAME", "How the scene is flattened; angular selects the ray engine",
                           CHOICE(look.projection, projection_names)},
    [OPTION_CAMERA_ORTHOGRAPHIC] = {"camera-orthographic", NULL, "The same as --projection orthographic",
                                    SWITCH_FOR(OPTION_PROJECTION, PROJECTION_ORTHOGRAPHIC)},

    [OPTION_PIXEL_SIZE] = {"pixel-size", "S",
                           "True scale: orthographic, with S units to a pixel. A top view gets a world file",
                           POSITIVE(pixel_size, 1e12)},
    [OPTION_ENGINE] = {"engine", "NAME", "What finds the visible surfaces", .heading = "Look",
                       CHOICE(look.engine, engine_names)},
    [OPTION_SHADING] = {"shading", "NAME", "How surfaces are lit", CHOICE(look.shading, shading_names)},
    [OPTION_STYLE] = {"style", "NAME", "How triangles are drawn", CHOICE(look.style, style_names)},
    [OPTION_EDGES] = {"edges", NULL, "The same as --style edges", .letter = 'e',
                      SWITCH_FOR(OPTION_STYLE, STYLE_EDGES)},
    [OPTION_OUTLINES] = {"outlines", NULL,
                         "Draw silhouettes, sharp edges and those of CAD faces; the default for CAD files",
                         SWITCH(outlines)},
    [OPTION_OVERHANG_ANGLE] = {"overhang-angle", "DEG",
                               "From the vertical, beyond which --shading overhang is red (default 45)",
                               NUMBER(overhang_angle, 0, 90)},
    [OPTION_OPACITY] = {"opacity", "A", "A factor on every material's opacity", NUMBER(opacity, 0, 1)},
    [OPTION_CHANNEL] = {"channel", "NAME", "Show one input of the materials, without light",
                        CHOICE(channel, channel_names)},
    [OPTION_COLOR] = {"color", "R,G,B", "The model's colour: each part from 0 to 1, or #rrggbb",
                      VALUE(VALUE_COLOUR, colour)},
    [OPTION_BACKGROUND_COLOR] = {"background-color", "R,G,B", "The colour behind it",
                                 VALUE(VALUE_COLOUR, look.background)},
    [OPTION_NO_BACKGROUND] = {"no-background", NULL, "Make the background transparent",
                              SWITCH(no_background)},
    [OPTION_BACKFACE_TYPE] = {"backface-type", "NAME",
                              "Whether the backs of faces are drawn; auto follows each material",
                              CHOICE(look.backface, backface_names)},
    [OPTION_ANTI_ALIASING] = {"anti-aliasing", "NAME", "Smoothing of edges; ssaa is the default when still",
                              CHOICE(anti_aliasing, anti_aliasing_names), .implied = "ssaa"},
    [OPTION_AMBIENT_OCCLUSION] = {"ambient-occlusion", NULL, "Darken creases and hollows",
                                  SWITCH(ambient_occlusion)},
    [OPTION_SHADOWS] = {"shadows", NULL, "Cast soft shadows", SWITCH(shadows)},
    [OPTION_GROUND_SHADOW] = {"ground-shadow", NULL, "Put a soft shadow on the ground under the model",
                              SWITCH(ground_shadow)},
    [OPTION_HDRI_FILE] = {"hdri-file", "FILE",
                          "A panorama for the next two: .hdr, or an ordinary picture. By default a clear day",
                          VALUE(VALUE_PATH, hdri_file)},
    [OPTION_HDRI_AMBIENT] = {"hdri-ambient", NULL, "Light the model with the panorama", SWITCH(hdri_ambient)},
    [OPTION_HDRI_SKYBOX] = {"hdri-skybox", NULL, "Show the panorama behind it", SWITCH(hdri_skybox)},
    [OPTION_DETAIL] =
        {"detail", "NAME",
         "Whether geometry may be off by under a pixel; auto is the default for a moving window",
         CHOICE(detail, detail_names)},
    [OPTION_POINT_SIZE] = {"point-size", "PX", "Width of points; by default enough to close surfaces",
                           POSITIVE(point_size, 256)},
    [OPTION_POINT_SCALE] = {"point-scale", "K", "A factor on that default width", POSITIVE(point_scale, 16)},
    [OPTION_SUN] = {"sun", "AZ,EL",
                    "Light from this azimuth and elevation, in degrees; it selects --shading sun",
                    VALUE(VALUE_PAIR, sun)},
    [OPTION_LIGHT_INTENSITY] = {"light-intensity", "K", "A factor on the lights", .heading = "Light",
                                NUMBER(look.light_intensity, 0, 1e6)},
    [OPTION_GRID] = {"grid", NULL, "Draw a grid on the ground", .letter = 'g', SWITCH(grid)},
    [OPTION_AXIS] = {"axis", NULL, "Draw the axes in a corner", .letter = 'x', SWITCH(axis)},

    [OPTION_COLORING_ARRAY] = {"coloring-array", "NAME",
                               "Colour by a field of the file, or by x, y, z, file or part",
                               .heading = "Fields", VALUE(VALUE_NAME, colouring.name)},
    [OPTION_COLORING_COMPONENT] = {"coloring-component", "I",
                                   "A vector's component, from 0; -1, the default, is its length",
                                   INTEGER(colouring.scale.component, FIELD_MAGNITUDE,
                                           FIELD_MAX_COMPONENTS - 1)},
    [OPTION_COLORING_BY_CELLS] = {"coloring-by-cells", NULL, "Prefer the cells' field of that name",
                                  SWITCH(colouring.by_cells)},
    [OPTION_COLORING_RANGE] = {"coloring-range", "MIN,MAX",
                               "The values at the ends of the colours; by default those of all files",
                               VALUE(VALUE_PAIR, coloring_range)},
    [OPTION_COLORMAP_FILE] = {"colormap-file", "NAME", "The colours for values",
                              CHOICE(colouring.scale.ramp, ramp_names)},
    [OPTION_COLORING_SCALAR_BAR] = {"coloring-scalar-bar", NULL, "Draw the legend in a saved picture",
                                    SWITCH(scalar_bar)},
    [OPTION_FILTER] = {"filter", "TEST", "Keep only NAME=2,6 or NAME=10..20 or NAME!=7. It may be repeated",
                       VALUE(VALUE_FILTER, filters)},

    [OPTION_WARP] = {"warp", "NAME", "Move each vertex by this vector field", VALUE(VALUE_NAME, warp)},
    [OPTION_WARP_SCALE] = {"warp-scale", "K", "A factor on that", NUMBER(warp_scale, -1e18, 1e18)},

    [OPTION_HIDE] = {"hide", "GLOB",
                     "Hide parts by their name, their path, or ids such as #2,5-9. It may be repeated",
                     .heading = "Parts", VALUE(VALUE_GLOBS, hidden)},
    [OPTION_ISOLATE] = {"isolate", "GLOB", "Hide all other parts", VALUE(VALUE_GLOBS, isolated)},
    [OPTION_SEE_THROUGH] = {"see-through", "GLOB", "Let what is behind these parts show",
                            VALUE(VALUE_GLOBS, see_through)},

    [OPTION_SECTION] = {"section", "NX,NY,NZ,D", "Remove every point p with n.p > D, and fill the cut",
                        .heading = "Cutting and measuring", VALUE(VALUE_PLANE, section)},
    [OPTION_SECTION_THICKNESS] = {"section-thickness", "T", "Keep only the slab within T behind the section",
                                  NUMBER(clipping.thickness, 0, 1e18)},
    [OPTION_CLIP_BOX] = {"clip-box", "BOX", "Keep only what is inside X0,Y0,Z0,X1,Y1,Z1",
                         VALUE(VALUE_BOX, clipping.box)},
    [OPTION_PROFILE] = {"profile", "LINE", "Look squarely at an upright slab along X0,Y0,Z0,X1,Y1,Z1",
                        VALUE(VALUE_SEGMENT, profile)},
    [OPTION_MEASURE] =
        {"measure", "X,Y,Z",
         "Mark this place, or a cloud's nearest point. Repeat it to draw and print lengths and areas",
         VALUE(VALUE_POLYLINE, measured)},
    [OPTION_CONTOURS] = {"contours", "STEP", "Draw lines of equal height, so far apart",
                         NUMBER(contours, 0, 1e12)},
    [OPTION_SCALE_BAR] = {"scale-bar", NULL, "Draw a scale bar and, on a map, a north arrow",
                          SWITCH(scale_bar)},

    [OPTION_ANIMATION_TIME] = {"animation-time", "S", "The moment to draw, in seconds",
                               .heading = "Animation", NUMBER(animation_time, -1e9, 1e9)},
    [OPTION_ANIMATION_INDICES] = {"animation-indices", "I", "The clip to play, counting from 0",
                                  INTEGER(animation_index, 0, 1e6)},
    [OPTION_FRAMES] = {"frames", "N", "Write a sequence of N pictures", INTEGER(frames, 1, 1e6),
                       .scope = SCOPE_PROGRAM},
    [OPTION_FRAME_RATE] = {"frame-rate", "R", "Pictures for each second of animation (default 30)",
                           NUMBER(frame_rate, 1e-6, 1e6), .scope = SCOPE_PROGRAM},
    [OPTION_TURNTABLE] = {"turntable", NULL, "Take the sequence once around the focal point",
                          SWITCH(turntable), .scope = SCOPE_PROGRAM},

    [OPTION_CAMERA_PATH] = {"camera-path", "FILE",
                            "Take the sequence through the views in a file of lines printed by C",
                            VALUE(VALUE_PATH, camera_path), .scope = SCOPE_PROGRAM},

    [OPTION_THREADS] = {"threads", "N", "How many threads to use; by default one for each core",
                        .heading = "General", INTEGER(threads, 1, POOL_MAX_THREADS), .scope = SCOPE_PROGRAM},
    [OPTION_SIMD] = {"simd", "NAME", "The instruction set; it never changes a pixel",
                     CHOICE(simd, simd_names), .scope = SCOPE_PROGRAM},
    [OPTION_NO_CONFIG] = {"no-config", NULL, "Ignore the config file", SWITCH(no_config),
                          .scope = SCOPE_COMMAND_LINE},
    [OPTION_QUIET] = {"quiet", NULL, "Print no warnings or progress", SWITCH(quiet), .scope = SCOPE_PROGRAM},
    [OPTION_LIST_READERS] = {"list-readers", NULL, "List the formats that can be read", SWITCH(list_readers),
                             .scope = SCOPE_COMMAND_LINE},
    [OPTION_HELP] = {"help", NULL, "Print this help", .letter = 'h', SWITCH(help),
                     .scope = SCOPE_COMMAND_LINE},
    [OPTION_VERSION] = {"version", NULL, "Print the version", SWITCH(version), .scope = SCOPE_COMMAND_LINE},
};

OptionId option_named(const char *name) {
    OptionId id = 0;
    while (id < OPTION_COUNT && strcmp(options[id].name, name) != 0) id++;
    return id;
}

OptionId option_with_letter(char letter) {
    OptionId id = 0;
    while (id < OPTION_COUNT && options[id].letter != letter) id++;
    return id;
}

const char *option_suggest(const char *name) {
    const char *names[OPTION_COUNT];
    for (OptionId id = 0; id < OPTION_COUNT; id++) names[id] = options[id].name;
    return suggest_nearest(name, names, OPTION_COUNT);
}

// Withdraws what was said earlier and contradicts the option that has just been set.
static void overrule(Settings *settings, OptionId id) {
    Look *look = &settings->look;
    if (look->projection == PROJECTION_ANGULAR && look->engine != ENGINE_RAY) {
        if (id == OPTION_ENGINE) look->projection = PROJECTION_PERSPECTIVE;
        if (id == OPTION_PROJECTION) look->engine = ENGINE_RAY;
    }
    if (id == OPTION_VIEW) settings->given[OPTION_CAMERA_POSITION] = false;
    if (id == OPTION_PROJECTION && look->projection != PROJECTION_ORTHOGRAPHIC)
        settings->given[OPTION_PIXEL_SIZE] = false;
}

bool option_set(Settings *settings, OptionId id, const char *text, Error *error) {
    const Option *option = &options[id];
    if (option->choice) {
        bool on;
        if (!value_parse(option, text, &on, error)) return false;
        id = option->sets;
        text = options[id].choices[on ? option->choice : 0];
        option = &options[id];
    }
    if (!value_parse(option, text, (char *)settings + option->offset, error)) return false;
    settings->given[id] = true;
    overrule(settings, id);
    return true;
}

void option_reset(Settings *settings, OptionId id) {
    if (options[id].choice) id = options[id].sets;
    Settings defaults = settings_default();
    memcpy((char *)settings + options[id].offset, (char *)&defaults + options[id].offset, options[id].size);
    settings->given[id] = false;
}
