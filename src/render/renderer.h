// Draws frames. The picture depends only on the stage and the FrameDef, never on threads or instruction set.
#pragma once

#include "base/cpu.h"
#include "render/frame/frame_def.h"
#include "render/frame/picture.h"
#include "render/stage.h"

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
