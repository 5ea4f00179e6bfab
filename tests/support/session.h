// Opening files by flags and drawing them, within the test's own process.
#pragma once

#include "viewport/viewport.h"

enum { SESSION_WIDTH = 200, SESSION_HEIGHT = 120, SESSION_PIXELS = SESSION_WIDTH * SESSION_HEIGHT };

typedef struct {
    char line[2048];
    const char *words[64], *files[64];
    Settings settings;
    Pool *pool;
    Viewport *viewport;
    PreparedScene *prepared;
    FrameRequest request;
    Pixel pixels[SESSION_PIXELS];
    float depth[SESSION_PIXELS];
} Session;

// The flags are separated by single spaces. `block_size` is as in OpenDef. It has been drawn once.
Session *session_open(size_t block_size, const char *format, ...) PRINTF_LIKE(2);
void session_draw(Session *session);
void session_close(Session *session);

// The share of the pixels in which some channel differs by more than `tolerance`.
double session_difference(const Session *a, const Session *b, int tolerance);
// The share of the pixels that show something.
double session_coverage(const Session *session);
