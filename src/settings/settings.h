// What the user asked for, on the command line and in the config file.
#pragma once

#include "formats/builtin.h"
#include "render/renderer.h"
#include "scene/framing.h"

// In the order of --help. The table in options.c describes each.
typedef enum {
    OPTION_SCENE,
    OPTION_WAVE_POINTS,
    OPTION_CELL_SIZE,
    OPTION_VERTICAL_SCALE,
    OPTION_DRAPE,
    OPTION_COMPARE_TO,
    OPTION_UNIT,
    OPTION_MULTI_FILE_MODE,
    OPTION_MAX_SIZE,
    OPTION_MEMORY,
    OPTION_CACHE_DIR,
    OPTION_CACHE_SIZE,
    OPTION_NO_CACHE,
    OPTION_WATCH,
    OPTION_SERVE,
    OPTION_SERVE_HOST,
    OPTION_TERMINAL,

    OPTION_OUTPUT,
    OPTION_DEPTH_OUTPUT,
    OPTION_NORMAL_OUTPUT,
    OPTION_ID_OUTPUT,
    OPTION_CAMERA_OUTPUT,
    OPTION_REFERENCE,
    OPTION_REFERENCE_THRESHOLD,
    OPTION_REFERENCE_LOCAL_THRESHOLD,
    OPTION_DIFFERENCE_OUTPUT,
    OPTION_INFO,
    OPTION_LIST_PARTS,
    OPTION_BENCH,
    OPTION_STRICT,
    OPTION_RECURSIVE_DIR_ADD,
    OPTION_SHARD,
    OPTION_SKIP_EXISTING,

    OPTION_RESOLUTION,
    OPTION_CAMERA_POSITION,
    OPTION_CAMERA_FOCAL_POINT,
    OPTION_CAMERA_VIEW_UP,
    OPTION_CAMERA_VIEW_ANGLE,
    OPTION_CAMERA_DIRECTION,
    OPTION_CAMERA_AZIMUTH_ANGLE,
    OPTION_CAMERA_ELEVATION_ANGLE,
    OPTION_CAMERA_ZOOM_FACTOR,
    OPTION_CAMERA_POSE,
    OPTION_CAMERA_INTRINSICS,
    OPTION_CAMERA_INDEX,
    OPTION_VIEW,
    OPTION_UP,
    OPTION_PROJECTION,
    OPTION_CAMERA_ORTHOGRAPHIC, // only another way to set the projection
    OPTION_PIXEL_SIZE,

    OPTION_ENGINE,
    OPTION_SHADING,
    OPTION_STYLE,
    OPTION_EDGES, // only another way to set the style
    OPTION_OUTLINES,
    OPTION_OVERHANG_ANGLE,
    OPTION_OPACITY,
    OPTION_CHANNEL,
    OPTION_COLOR,
    OPTION_BACKGROUND_COLOR,
    OPTION_NO_BACKGROUND,
    OPTION_BACKFACE_TYPE,
    OPTION_ANTI_ALIASING,
    OPTION_DETAIL,
    OPTION_POINT_SIZE,
    OPTION_POINT_SCALE,
    OPTION_GRID,
    OPTION_AXIS,

    OPTION_LIGHT_INTENSITY,
    OPTION_SUN,
    OPTION_AMBIENT_OCCLUSION,
    OPTION_SHADOWS,
    OPTION_GROUND_SHADOW,
    OPTION_HDRI_FILE,
    OPTION_HDRI_AMBIENT,
    OPTION_HDRI_SKYBOX,

    OPTION_COLORING_ARRAY,
    OPTION_COLORING_COMPONENT,
    OPTION_COLORING_BY_CELLS,
    OPTION_COLORING_RANGE,
    OPTION_COLORMAP_FILE,
    OPTION_COLORING_SCALAR_BAR,
    OPTION_FILTER,

    OPTION_WARP,
    OPTION_WARP_SCALE,
    OPTION_HIDE,
    OPTION_ISOLATE,
    OPTION_SEE_THROUGH,
    OPTION_SECTION,
    OPTION_SECTION_THICKNESS,
    OPTION_CLIP_BOX,
    OPTION_PROFILE,
    OPTION_MEASURE,
    OPTION_CONTOURS,
    OPTION_SCALE_BAR,

    OPTION_ANIMATION_TIME,
    OPTION_ANIMATION_INDICES,
    OPTION_FRAMES,
    OPTION_FRAME_RATE,
    OPTION_TURNTABLE,
    OPTION_CAMERA_PATH,

    OPTION_THREADS,
    OPTION_SIMD,
    OPTION_NO_CONFIG,
    OPTION_QUIET,
    OPTION_LIST_READERS,
    OPTION_HELP,
    OPTION_VERSION,
    OPTION_COUNT
} OptionId;

typedef enum { ANTI_ALIASING_NONE, ANTI_ALIASING_SSAA, ANTI_ALIASING_COUNT } AntiAliasing;
typedef enum { DETAIL_FULL, DETAIL_AUTO, DETAIL_COUNT } Detail;

typedef enum { FILES_SINGLE, FILES_ALL, FILE_MODE_COUNT } FileMode;

typedef enum {
    TERMINAL_AUTO,
    TERMINAL_KITTY,
    TERMINAL_SIXEL,
    TERMINAL_ITERM,
    TERMINAL_BLOCKS,
    TERMINAL_KIND_COUNT
} TerminalKind;

enum { POLYLINE_MAX_POINTS = 32 };

typedef struct {
    Vec3 points[POLYLINE_MAX_POINTS];
    int count;
} Polyline;

// Patterns one after another, each with its terminator, and then an empty one.
typedef struct {
    char text[4096];
} Globs;

#define FOR_EACH_GLOB(glob, globs) \
    for (const char *(glob) = (globs)->text; *(glob); (glob) += strlen(glob) + 1)

// A plain value that owns nothing, so a copy may be changed freely: to open another file, for example.
// NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): there are few, and the order is the help's
typedef struct Settings {
    // Where a default depends on the scene or on the job, the field means nothing unless it was given.
    bool given[OPTION_COUNT];

    // What to open.
    const char *const *files; // as typed; some may be folders
    size_t file_count;
    BuiltinScene scene; // shown when there are no files
    int wave_points;
    double cell_size, vertical_scale;
    const char *drape, *compare_to;
    char unit[FIELD_NAME_SIZE];
    FileMode file_mode;
    double memory, cache_size; // MiB; 0 for the default
    const char *cache_dir;
    bool no_cache;
    double max_size; // MiB; 0 for no limit
    bool watch;

    // Where the viewer appears, if not in a window.
    int port;
    const char *serve_host;
    TerminalKind terminal;

    // Jobs that need no window.
    const char *output, *depth_output, *reference;
    const char *normal_output, *id_output, *camera_output, *difference_output;
    double reference_threshold, reference_local_threshold;
    bool strict, recursive, skip_existing;
    int shard[2]; // which, from 0, of how many
    bool info, list_parts;
    int bench;

    int resolution[2];
    Camera camera;
    Vec3 direction;
    double azimuth, elevation, zoom;
    double pose[16], intrinsics[4];
    int camera_index; // -1 for none
    NamedView view;
    Vec3 up;
    double pixel_size;

    Look look; // without the wire colour; the background is opaque
    Colour colour;
    bool outlines;
    double overhang_angle, opacity;
    bool no_background;
    AntiAliasing anti_aliasing;
    Channel channel;
    bool ambient_occlusion, shadows, ground_shadow, hdri_ambient, hdri_skybox;
    const char *hdri_file;
    Detail detail;
    double point_size, point_scale;
    double sun[2]; // the azimuth and the elevation, in degrees
    bool grid, axis;

    SceneColouring colouring; // without its range
    double coloring_range[2];
    bool scalar_bar;
    Filters filters;
    char warp[FIELD_NAME_SIZE];
    double warp_scale;

    Globs hidden, isolated, see_through;

    Section section;
    Clipping clipping;
    Vec3 profile[2];
    Polyline measured;
    double contours;
    bool scale_bar;

    double animation_time;
    int animation_index;
    int frames;
    double frame_rate;
    bool turntable;
    const char *camera_path;

    int threads; // 0 for every core
    Simd simd;
    bool no_config, quiet, list_readers, help, version;
} Settings;

Settings settings_default(void);
