// Draws frames. The picture depends only on the stage and the FrameDef, never on threads or instruction set.
#pragma once

#include "base/cpu.h"
#include "render/stage.h"

enum { PICTURE_MAX_SIDE = 16384 };

// The caller's memory, top row first. The renderer writes every pixel, fastest if rows begin on cache lines.
typedef struct {
    int width, height;
    Pixel *pixels; // alpha is not premultiplied
    size_t pitch;  // pixels from one row to the next; 0 means `width`
    // Optional, and without padding. The distance to what each pixel's centre sees: along the view axis,
    // or along the ray in the angular projection. Infinite where there is nothing.
    float *depth;
} Picture;

static inline Pixel *picture_row(const Picture *picture, int y) {
    return picture->pixels + (size_t)y * (picture->pitch ? picture->pitch : (size_t)picture->width);
}

// Removes everything with normal . p > offset, and fills the cut through solids. A zero normal cuts nothing.
typedef struct {
    Vec3 normal;
    double offset;
} Section;

// Apart from the camera and the look, zero means the default throughout.
typedef struct {
    Camera camera;
    Look look;
    Colour colour;    // replaces every material's base colour, unless its alpha is 0
    float point_size; // in pixels; by default wide enough for surfaces to look closed
    Section section;
    bool auto_detail;  // draw coarser geometry where it differs by less than a pixel
    bool anti_aliased; // many samples in each pixel, instead of one at its centre
    bool ambient_occlusion, shadows;
    bool no_culling;    // draw hidden clusters too; it changes only the time, and tests check that
    Progress *progress; // cancelling it abandons the frame within milliseconds
} FrameDef;

typedef enum {
    FRAME_STEP_SERIAL,     // all that runs on one thread
    FRAME_STEP_GEOMETRY,   // refitting deformed meshes and placing instances
    FRAME_STEP_VISIBILITY, // the engine
    FRAME_STEP_SHADING,    // with writing the picture
    FRAME_STEP_EFFECTS,    // ambient occlusion, shadows and eye-dome lighting
    FRAME_STEP_COUNT
} FrameStep;

extern const char *const frame_step_names[FRAME_STEP_COUNT];

typedef struct {
    double seconds[FRAME_STEP_COUNT]; // of wall time; they add up to the frame's
    uint64_t clusters, primitives;    // that passed culling, counted again in each tile and sample
} FrameStats;

typedef struct Renderer Renderer;

// The pool, which may be NULL, must outlive the renderer. Fails if the processor lacks `simd`.
Renderer *renderer_create(Pool *pool, Simd simd, Error *error);
void renderer_destroy(Renderer *renderer);
Simd renderer_simd(const Renderer *renderer); // never SIMD_AUTO

// Draws the stage's scene as it is posed. One frame or pick at a time may use a renderer or a stage, from
// any thread. `stats` may be NULL. Fails when out of memory or cancelled.
bool renderer_draw(Renderer *renderer, Stage *stage, const FrameDef *def, const Picture *picture,
                   FrameStats *stats, Error *error);

typedef struct {
    Vec3 position;
    uint32_t instance;
} Pick;

// Finds what the pixel (x, y) of a frame of this size shows. False if that is the background.
bool renderer_pick(Renderer *renderer, Stage *stage, const FrameDef *def, int width, int height, int x, int y,
                   Pick *pick);
