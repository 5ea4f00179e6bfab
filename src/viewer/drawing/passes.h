// One view in rising quality, and what tells one view from another.
#pragma once

#include "render/frame/view.h"
#include "viewer/models/poser.h"

typedef enum { PASS_QUICK, PASS_SHARP, PASS_LIT, PASS_COUNT } Pass;

typedef struct {
    Poser *poser;
    uint32_t edits; // the poser's, and the pages that have arrived
    FrameRequest passes[PASS_COUNT];
    Pass last_pass; // how far to go, for now
    bool needs_depth;
} PassPlan;

// Each compares only what can change while one model is shown.

// What changes a little in every frame: the camera, the section, the moment and the size.
bool requests_share_view(const FrameRequest *a, const FrameRequest *b);
// What changes at a stroke, and with it the cost of a frame: the look, the quality, the guides and the clip.
bool requests_share_look(const FrameRequest *a, const FrameRequest *b);

static inline View request_view(const FrameRequest *request, Bounds bounds) {
    const FrameDef *frame = &request->frame;
    return view_create(&frame->camera, frame->look.projection, request->width, request->height, bounds);
}
