#include "support/session.h"

#include "base/memory.h"
#include "settings/arguments.h"
#include "support/test.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

Session *session_open(size_t block_size, const char *format, ...) {
    Session *session = memory_zeroed(1, sizeof *session);
    if (!session) abort();
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(session->line, sizeof session->line, format, arguments);
    va_end(arguments);
    size_t count = 0;
    for (char *rest = session->line; rest;) session->words[count++] = strsep(&rest, " ");
    session->settings = settings_default();
    session->settings.resolution[0] = SESSION_WIDTH;
    session->settings.resolution[1] = SESSION_HEIGHT;
    session->pool = pool_create(2);
    Error error;
    if (arguments_apply(&session->settings, session->words, count, session->files, &error))
        session->viewport = viewport_create(session->pool, session->settings.simd, &error);
    if (session->viewport)
        session->prepared = viewport_open(
            &session->settings, &(OpenDef){.pool = session->pool, .block_size = block_size}, &error);
    if (!session->prepared) fail_msg("%s", error.message);
    session->request = frame_request_from_settings(&session->settings, session->prepared, session->pool);
    session_draw(session);
    return session;
}

void session_draw(Session *session) {
    Picture picture = {SESSION_WIDTH, SESSION_HEIGHT, session->pixels, .depth = session->depth};
    Error error;
    if (!viewport_render(session->viewport, session->prepared, &session->request, &picture, NULL, &error))
        fail_msg("%s", error.message);
}

void session_close(Session *session) {
    viewport_destroy(session->viewport);
    prepared_scene_destroy(session->prepared);
    pool_destroy(session->pool);
    free(session);
}

double session_difference(const Session *a, const Session *b, int tolerance) {
    int count = 0;
    for (int i = 0; i < SESSION_PIXELS; i++) {
        int most = 0;
        for (int shift = 0; shift < 32; shift += 8)
            most =
                int_max(most, abs((int)(a->pixels[i] >> shift & 255) - (int)(b->pixels[i] >> shift & 255)));
        count += most > tolerance;
    }
    return (double)count / SESSION_PIXELS;
}

double session_coverage(const Session *session) {
    int count = 0;
    for (int i = 0; i < SESSION_PIXELS; i++) count += isfinite(session->depth[i]) != 0;
    return (double)count / SESSION_PIXELS;
}
