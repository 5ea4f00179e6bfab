// Draws frames. The picture depends only on the snapshot and the FrameDef, never on threads or instruction
// set.
#pragma once

#include "base/cpu.h"
#include "geometry/prepared/snapshot.h"
#include "render/frame/frame_def.h"
#include "render/frame/picture.h"
#include "render/frame/values.h"

typedef struct Renderer Renderer;

// The pool, which may be NULL, must outlive the renderer. Fails if the processor lacks `simd`.
Renderer *renderer_create(Pool *pool, Simd simd, Error *error);
void renderer_destroy(Renderer *renderer);
Simd renderer_simd(const Renderer *renderer); // never SIMD_AUTO

// One frame or pick at a time may use a renderer, from any thread. Several renderers may draw one snapshot at
// once. `stats` may be NULL. Fails when out of memory or cancelled.
bool renderer_draw(Renderer *renderer, const Snapshot *snapshot, const FrameDef *def, const Picture *picture,
                   FrameStats *stats, Error *error);

typedef struct {
    Vec3 position; // of a point itself, and otherwise on the pixel's ray
    Vec3 normal; // of a triangle, on the side that is seen, and of a section where it is cut; otherwise zero
    bool is_cap; // it is on a section, inside a solid
    uint32_t instance;
    PickedValues fields;
} Pick;

typedef enum { PICKED_NOTHING, PICKED_SURFACE, PICK_FAILED } Picked;

// Finds what the pixel (x, y) of a frame of this size shows.
Picked renderer_pick(Renderer *renderer, const Snapshot *snapshot, const FrameDef *def, int width, int height,
                     int x, int y, Pick *pick, Error *error);
