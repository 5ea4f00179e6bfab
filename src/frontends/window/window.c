#include "frontends/window/window.h"

#include "frontends/window/events.h"
#include "frontends/window/gamepad.h"
#include "frontends/window/presenter.h"
#include "settings/settings.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const double ordinary_dpi = 96, ordinary_height = 1080;
enum { ORDINARY_REFRESH_RATE = 60 };
// Sticks send no events, so they are looked at this often.
static const double stick_poll_seconds = 0.04;

typedef struct {
    Sdl sdl;
    SDL_Window *handle;
    Presenter presenter;
    EventReader events;
    Gamepads *gamepads;
    bool gamepads_tried;
} Window;

// Without a display SDL falls back on a driver that shows nothing, which is of use only when asked for.
static bool start_video(const Sdl *sdl) {
    sdl->SDL_SetHint(SDL_HINT_VIDEO_ALLOW_SCREENSAVER, "1");
    sdl->SDL_SetHint(SDL_HINT_VIDEO_X11_NET_WM_BYPASS_COMPOSITOR, "0");
    sdl->SDL_SetHint(SDL_HINT_MOUSE_FOCUS_CLICKTHROUGH, "1");
#ifdef __linux__
    // Wayland cannot be reached without one of these, and its library would say so on stderr.
    if (!getenv("XDG_RUNTIME_DIR") && !getenv("WAYLAND_DISPLAY"))
        sdl->SDL_SetHint(SDL_HINT_VIDEODRIVER, "x11,kmsdrm");
#endif
    if (sdl->SDL_InitSubSystem(SDL_INIT_VIDEO) != 0) return false;
    const char *driver = sdl->SDL_GetCurrentVideoDriver();
    bool blind = strcmp(driver, "offscreen") == 0 || strcmp(driver, "dummy") == 0;
    return !blind || sdl->SDL_GetHint(SDL_HINT_VIDEODRIVER);
}

static SDL_Point fit_screen(const Sdl *sdl, int width, int height) {
    SDL_Rect screen;
    if (sdl->SDL_GetDisplayUsableBounds(0, &screen) != 0) return (SDL_Point){width, height};
    double room = fmin((double)screen.w / width, (double)screen.h / height);
    // A window that must shrink anyway leaves some space for its frame.
    double factor = room < 1 ? 0.92 * room : 1;
    return (SDL_Point){int_max(1, (int)(width * factor)), int_max(1, (int)(height * factor))};
}

static bool create_window(Window *window, int width, int height, Error *error) {
    const Sdl *sdl = &window->sdl;
    if (!start_video(sdl))
        return error_set(error, "there is no display to open a window on; --output FILE draws a picture "
                                "without one, and --serve shows it in a browser");
    presenter_choose_driver(sdl);
    SDL_Point size = fit_screen(sdl, width, height);
    window->handle = sdl->SDL_CreateWindow("swoop", SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED, size.x,
                                           size.y, SDL_WINDOW_RESIZABLE | SDL_WINDOW_ALLOW_HIGHDPI);
    if (!window->handle || !presenter_init(&window->presenter, sdl, window->handle))
        return error_set(error, "cannot open a window: %s", sdl->SDL_GetError());
    window->events = event_reader_create(sdl, (SDL_Point){size.x / 2, size.y / 2});
    return true;
}

static void window_close(void *self) {
    Window *window = self;
    const Sdl *sdl = &window->sdl;
    gamepads_close(window->gamepads);
    presenter_release(&window->presenter);
    if (window->handle) sdl->SDL_DestroyWindow(window->handle);
    event_reader_release(&window->events);
    // SDL wakes itself through a second connection to X, where the last wake-up can arrive after the window
    // has gone. Closing that connection would collect the error, and Xlib would exit with status 1.
    const char *driver = sdl->SDL_GetCurrentVideoDriver();
    if (!driver || strcmp(driver, "x11") != 0) sdl->SDL_Quit();
    free(window);
}

static void *window_open(const Settings *settings, Error *error) {
    Sdl sdl;
    if (!sdl_load(&sdl, error)) return NULL;
    Window *window = calloc(1, sizeof *window);
    if (!window) {
        error_out_of_memory(error);
        return NULL;
    }
    window->sdl = sdl;
    if (create_window(window, settings->resolution[0], settings->resolution[1], error)) return window;
    window_close(window);
    return NULL;
}

// On X11 a point is always a pixel, so only the density tells of a fine display. A virtual one has none, and
// is judged by its height. The result goes in steps of a half.
static double fineness(const Sdl *sdl, int display, const SDL_DisplayMode *mode) {
    float dpi;
    bool known = sdl->SDL_GetDisplayDPI(display, NULL, &dpi, NULL) == 0;
    double ratio = known ? dpi / ordinary_dpi : mode->h / ordinary_height;
    return clamp(floor(2 * ratio + 0.1) / 2, 1, 3);
}

static Display window_display(void *self) {
    Window *window = self;
    const Sdl *sdl = &window->sdl;
    SDL_Point points, pixels = presenter_size(&window->presenter);
    sdl->SDL_GetWindowSize(window->handle, &points.x, &points.y);
    double pixels_per_point = (double)pixels.x / int_max(points.x, 1);
    window->events.pixels_per_point = pixels_per_point;

    int display = sdl->SDL_GetWindowDisplayIndex(window->handle);
    SDL_DisplayMode mode = {0};
    sdl->SDL_GetCurrentDisplayMode(display, &mode);
    double period = 1.0 / (mode.refresh_rate > 0 ? mode.refresh_rate : ORDINARY_REFRESH_RATE);
    return (Display){.width = pixels.x,
                     .height = pixels.y,
                     .text_scale = pixels_per_point > 1 ? pixels_per_point : fineness(sdl, display, &mode),
                     // Where presenting waits for the display, this only guards against its not doing so.
                     .frame_seconds = window->presenter.has_vsync ? period / 2 : period,
                     .hidden = sdl->SDL_GetWindowFlags(window->handle) & SDL_WINDOW_MINIMIZED,
                     .layout = &window->events.layout};
}

static bool window_poll(void *self, Event *event) {
    return event_reader_poll(&((Window *)self)->events, event);
}

// Looking for devices is slow, so it is left until the first model has begun to load.
static Sticks window_sticks(void *self) {
    Window *window = self;
    if (!window->gamepads_tried) window->gamepads = gamepads_open(&window->sdl);
    window->gamepads_tried = true;
    return gamepads_read(window->gamepads);
}

static void window_wait(void *self, double seconds) {
    const Window *window = self;
    if (gamepads_count(window->gamepads) > 0) seconds = fmin(seconds, stick_poll_seconds);
    window->sdl.SDL_WaitEventTimeout(NULL, (int)ceil(seconds * 1000));
}

static bool window_lock(void *self, Picture *picture, Error *error) {
    return presenter_lock(&((Window *)self)->presenter, picture, error);
}

static void window_present(void *self) { presenter_present(&((Window *)self)->presenter); }

static void window_follow(void *self, const Requests *requests) {
    Window *window = self;
    const Sdl *sdl = &window->sdl;
    if (strcmp(requests->title, sdl->SDL_GetWindowTitle(window->handle)) != 0)
        sdl->SDL_SetWindowTitle(window->handle, requests->title);
    if (requests->captured != window->events.captured)
        sdl->SDL_SetRelativeMouseMode(requests->captured ? SDL_TRUE : SDL_FALSE);
    window->events.captured = requests->captured;
    if (requests->wants_text != window->events.wants_text)
        (requests->wants_text ? sdl->SDL_StartTextInput : sdl->SDL_StopTextInput)();
    window->events.wants_text = requests->wants_text;
    if (requests->toggle_full_screen) {
        bool full = sdl->SDL_GetWindowFlags(window->handle) & SDL_WINDOW_FULLSCREEN;
        sdl->SDL_SetWindowFullscreen(window->handle, full ? 0 : SDL_WINDOW_FULLSCREEN_DESKTOP);
    }
    if (requests->copied) {
        sdl->SDL_SetClipboardText(requests->copied);
        puts(requests->copied);
        fflush(stdout);
    }
}

const Frontend window_frontend = {.open = window_open,
                                  .close = window_close,
                                  .display = window_display,
                                  .poll = window_poll,
                                  .sticks = window_sticks,
                                  .wait = window_wait,
                                  .lock = window_lock,
                                  .present = window_present,
                                  .follow = window_follow};
