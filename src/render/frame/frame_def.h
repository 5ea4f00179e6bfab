// What a frame is asked to show, and what it reports.
#pragma once

#include "base/progress.h"
#include "render/frame/surroundings.h"
#include "scene/camera.h"
#include "scene/colouring.h"
#include "scene/filter.h"
#include "scene/look.h"

// Removes everything with normal . p > offset, and fills the cut through solids. A zero normal cuts nothing.
typedef struct {
    Vec3 normal;
    double offset;
} Section;

// The same plane, for points that the transform is yet to be applied to.
static inline Section section_before(Section section, const Affine *transform) {
    Vec3 n = section.normal;
    return (Section){{vec3_dot(n, affine_column(transform, 0)), vec3_dot(n, affine_column(transform, 1)),
                      vec3_dot(n, affine_column(transform, 2))},
                     section.offset - vec3_dot(n, affine_column(transform, 3))};
}

// What is kept is convex: it lies behind the section, within the slab and inside the box.
typedef struct {
    double thickness; // of the slab behind the section; 0 for no limit
    Bounds box;       // all zero for none
} Clipping;

enum { MAX_CUTS = 8 };

// How a frame treats meshes that lie in pages.
typedef enum {
    PAGES_ALL,     // it waits for all that its detail calls for
    PAGES_BOUNDED, // likewise, but even in full detail its cost follows the pixels
    PAGES_AT_HAND  // as that, but coarser pages stand in for the missing ones, which it wishes for
} PageNeed;

// One input of the physical shading, shown by itself and without light.
typedef enum {
    CHANNEL_NONE,
    CHANNEL_BASE_COLOUR,
    CHANNEL_METALLIC,
    CHANNEL_ROUGHNESS,
    CHANNEL_NORMAL,
    CHANNEL_OCCLUSION,
    CHANNEL_EMISSIVE,
    CHANNEL_OPACITY,
    CHANNEL_COUNT
} Channel;

extern const char *const channel_names[CHANNEL_COUNT];

// How a real camera differs from an ideal one.
typedef struct {
    double shift[2];  // of the principal point from the middle, in pixels
    double narrowing; // the vertical focal length over the horizontal one, less 1
} LensShape;

// Apart from the camera and the look, zero means the default throughout.
typedef struct {
    Camera camera;
    Look look;
    LensShape lens;
    Colour colour;     // replaces every material's base colour, unless its alpha is 0
    float point_size;  // in pixels; by default wide enough for surfaces to look closed
    float point_scale; // a factor on that default
    Section section;
    Clipping clipping;
    SceneColouring colouring;
    Filters filters;
    Surroundings surroundings;
    Channel channel;
    Vec3 sun;          // towards it, for SHADING_SUN
    bool auto_detail;  // draw coarser geometry where it differs by less than a pixel
    bool anti_aliased; // many samples in each pixel, instead of one at its centre
    bool ambient_occlusion, shadows;
    bool outlines, shows_selection;
    float clearness;       // one less the factor on every material's opacity
    double overhang_angle; // from the vertical, in degrees, for SHADING_OVERHANG
    PageNeed page_need;
    bool keeps_insides; // draw the far side of closed meshes too, as a shadow map needs
    bool no_culling;    // draw hidden clusters too; it changes only the time, and tests check that
    Progress *progress; // cancelling it abandons the frame within milliseconds
} FrameDef;

static inline bool clipping_has_box(const Clipping *clipping) {
    const Bounds *box = &clipping->box;
    return box->min.x < box->max.x || box->min.y < box->max.y || box->min.z < box->max.z;
}
static inline bool frame_def_is_cut(const FrameDef *def) {
    return vec3_length(def->section.normal) > 0 || clipping_has_box(&def->clipping);
}
// Otherwise their centres are drawn, as any cloud is.
static inline bool frame_def_draws_splats(const FrameDef *def) {
    return def->look.style != STYLE_POINTS && def->look.projection != PROJECTION_ANGULAR &&
           !*def->colouring.name && def->filters.count == 0;
}

// Lists the planes that bound what is kept, with unit normals, and returns how many there are.
int frame_def_cuts(const FrameDef *def, Section cuts[MAX_CUTS]);

typedef enum {
    FRAME_STEP_SERIAL,     // all that runs on one thread
    FRAME_STEP_GEOMETRY,   // refitting deformed meshes and placing instances
    FRAME_STEP_VISIBILITY, // the engine
    FRAME_STEP_SHADING,    // with writing the picture
    FRAME_STEP_EFFECTS,    // ambient occlusion, shadows, outlines and eye-dome lighting
    FRAME_STEP_COUNT
} FrameStep;

extern const char *const frame_step_names[FRAME_STEP_COUNT];

typedef struct {
    double seconds[FRAME_STEP_COUNT]; // of wall time; they add up to the frame's
    uint64_t clusters, primitives;    // that passed culling, counted again in each tile and sample
} FrameStats;
