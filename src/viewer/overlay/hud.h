// What the overlay says.
#pragma once

#include "viewer/drawing/framebuffer.h"
#include "viewer/overlay/frame_meter.h"
#include "viewer/overlay/overlay.h"
#include "viewer/tools/tools.h"

typedef struct {
    bool show_help, show_statistics;
    FrameMeter meter;
    int threads; // that draw
    Simd simd;
    OverlayFonts fonts;
    Overlay overlay; // as last composed
} Hud;

// What it tells of.
typedef struct {
    const ViewState *state;
    const Framebuffer *shown; // NULL without a picture of this model
    const Tools *tools;
    const Messages *messages;
    const char *task; // that the user is waiting for, or NULL
    const Progress *progress;
    const double *cursor; // x and y in the picture
    int left, bottom;     // as in Overlay
} HudSubject;

// It must be released even on failure.
bool hud_init(Hud *hud, Error *error);
void hud_release(Hud *hud);
// Returns whether the overlay has changed.
bool hud_compose(Hud *hud, const HudSubject *subject);
