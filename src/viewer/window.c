#include "viewer/window.h"

#include "base/folder.h"

#include <SDL.h>

static const double ordinary_dpi = 96, ordinary_height = 1080;
enum { ORDINARY_REFRESH_RATE = 60 };

struct Window {
    SDL_Window *handle;
    SDL_Renderer *renderer;
    SDL_Texture *texture;
    int texture_width, texture_height;
    double pixels_per_point; // SDL gives mouse positions in points
    bool has_vsync, captured;

    // As of the last event handed out. SDL's own state is that of the last event received.
    SDL_Point cursor;
    Button button;
    bool shift;
    Held tapped;
    PathList dropped;
    bool drop_complete;
};

// Without a display SDL falls back on a driver that shows nothing, which is of use only when asked for.
static bool start_video(void) {
    SDL_SetHint(SDL_HINT_VIDEO_ALLOW_SCREENSAVER, "1");
    SDL_SetHint(SDL_HINT_VIDEO_X11_NET_WM_BYPASS_COMPOSITOR, "0");
    SDL_SetHint(SDL_HINT_MOUSE_FOCUS_CLICKTHROUGH, "1");
#ifdef __linux__
    // Wayland cannot be reached without one of these, and its library would say so on stderr.
    if (!getenv("XDG_RUNTIME_DIR") && !getenv("WAYLAND_DISPLAY"))
        SDL_SetHint(SDL_HINT_VIDEODRIVER, "x11,kmsdrm");
#endif
    if (SDL_InitSubSystem(SDL_INIT_VIDEO) != 0) return false;
    const char *driver = SDL_GetCurrentVideoDriver();
    bool blind = strcmp(driver, "offscreen") == 0 || strcmp(driver, "dummy") == 0;
    return !blind || SDL_GetHint(SDL_HINT_VIDEODRIVER);
}

// X11 takes a picture from shared memory in under a millisecond, GPU or not. Left to itself SDL would go
// through OpenGL, which without a GPU is llvmpipe and costs more than drawing the frame. Setting
// SDL_RENDER_DRIVER in the environment overrides this. Other systems have no such path.
static void choose_presenting(void) {
    if (strcmp(SDL_GetCurrentVideoDriver(), "x11") != 0) return;
    SDL_SetHint(SDL_HINT_RENDER_DRIVER, "software");
    SDL_SetHint(SDL_HINT_FRAMEBUFFER_ACCELERATION, "0");
}

static SDL_Point fit_screen(int width, int height) {
    SDL_Rect screen;
    if (SDL_GetDisplayUsableBounds(0, &screen) != 0) return (SDL_Point){width, height};
    double room = fmin((double)screen.w / width, (double)screen.h / height);
    // A window that must shrink anyway leaves some space for its frame.
    double factor = room < 1 ? 0.92 * room : 1;
    return (SDL_Point){int_max(1, (int)(width * factor)), int_max(1, (int)(height * factor))};
}

static bool create_window(Window *window, int width, int height, Error *error) {
    if (!start_video())
        return error_set(
            error, "there is no display to open a window on; --output FILE draws a picture without one");
    choose_presenting();
    SDL_Point size = fit_screen(width, height);
    window->cursor = (SDL_Point){size.x / 2, size.y / 2};
    window->pixels_per_point = 1;
    window->handle = SDL_CreateWindow("swoop", SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED, size.x, size.y,
                                      SDL_WINDOW_RESIZABLE | SDL_WINDOW_ALLOW_HIGHDPI);
    // The software renderer would only imitate vsync, by sleeping whole milliseconds.
    const char *driver = SDL_GetHint(SDL_HINT_RENDER_DRIVER);
    window->has_vsync = !driver || strcmp(driver, "software") != 0;
    if (window->handle)
        window->renderer =
            SDL_CreateRenderer(window->handle, -1, window->has_vsync ? SDL_RENDERER_PRESENTVSYNC : 0);
    if (!window->renderer) return error_set(error, "cannot open a window: %s", SDL_GetError());
    SDL_StopTextInput(); // or an input method would swallow the keys
    return true;
}

Window *window_open(int width, int height, Error *error) {
    Window *window = calloc(1, sizeof *window);
    if (!window) {
        error_out_of_memory(error);
        return NULL;
    }
    if (create_window(window, width, height, error)) return window;
    window_close(window);
    return NULL;
}

void window_close(Window *window) {
    if (!window) return;
    if (window->texture) SDL_DestroyTexture(window->texture);
    if (window->renderer) SDL_DestroyRenderer(window->renderer);
    if (window->handle) SDL_DestroyWindow(window->handle);
    path_list_release(&window->dropped);
    free(window);
    // SDL wakes itself through a second connection to X, where the last wake-up can arrive after the window
    // has gone. Closing that connection would collect the error, and Xlib would exit with status 1.
    const char *driver = SDL_GetCurrentVideoDriver();
    if (!driver || SDL_strcmp(driver, "x11") != 0) SDL_Quit();
}

// On X11 a point is always a pixel, so only the density tells of a fine display. A virtual one has none, and
// is judged by its height. The result goes in steps of a half.
static double fineness(int display, const SDL_DisplayMode *mode) {
    float dpi;
    bool known = SDL_GetDisplayDPI(display, NULL, &dpi, NULL) == 0;
    double ratio = known ? dpi / ordinary_dpi : mode->h / ordinary_height;
    return clamp(floor(2 * ratio + 0.1) / 2, 1, 3);
}

WindowState window_state(Window *window) {
    SDL_Point points, pixels = {1, 1};
    SDL_GetWindowSize(window->handle, &points.x, &points.y);
    SDL_GetRendererOutputSize(window->renderer, &pixels.x, &pixels.y);
    window->pixels_per_point = (double)int_max(pixels.x, 1) / int_max(points.x, 1);

    int display = SDL_GetWindowDisplayIndex(window->handle);
    SDL_DisplayMode mode = {0};
    SDL_GetCurrentDisplayMode(display, &mode);
    return (WindowState){
        .width = (int)clamp(pixels.x, 1, PICTURE_MAX_SIDE),
        .height = (int)clamp(pixels.y, 1, PICTURE_MAX_SIDE),
        .text_scale = window->pixels_per_point > 1 ? window->pixels_per_point : fineness(display, &mode),
        .frame_seconds = 1.0 / (mode.refresh_rate > 0 ? mode.refresh_rate : ORDINARY_REFRESH_RATE),
        .hidden = SDL_GetWindowFlags(window->handle) & SDL_WINDOW_MINIMIZED,
        .paces_itself = window->has_vsync};
}

// Each of these returns whether the event is one to hand out.

static bool take_key(Window *window, const SDL_KeyboardEvent *key, Event *event) {
    window->shift = key->keysym.mod & KMOD_SHIFT;
    // Keys pressed with Alt or the system's key are meant for the desktop, as in Alt+Tab.
    if (key->state != SDL_PRESSED || key->repeat || key->keysym.mod & (KMOD_LALT | KMOD_GUI)) return false;
    *event = (Event){.kind = EVENT_COMMAND, .action = keys_action(key->keysym.scancode)};
    if (event->action >= ACTION_FIRST_COMMAND) return true;
    window->tapped.keys[event->action] = true;
    return false;
}

static bool take_button(Window *window, const SDL_MouseButtonEvent *click, Event *event) {
    Button button = click->button == SDL_BUTTON_LEFT     ? BUTTON_LEFT
                    : click->button == SDL_BUTTON_MIDDLE ? BUTTON_MIDDLE
                    : click->button == SDL_BUTTON_RIGHT  ? BUTTON_RIGHT
                                                         : BUTTON_NONE;
    window->cursor = (SDL_Point){click->x, click->y};
    bool released = click->state == SDL_RELEASED, second = button == BUTTON_LEFT && click->clicks % 2 == 0;
    if (button == BUTTON_NONE || (released && button != window->button)) return false;
    window->button = released ? BUTTON_NONE : button;
    *event = (Event){.kind = released ? EVENT_RELEASE
                             : second ? EVENT_DOUBLE_CLICK
                                      : EVENT_PRESS,
                     .button = button};
    return true;
}

static bool take_motion(Window *window, const SDL_MouseMotionEvent *motion, Event *event) {
    SDL_Point from = window->cursor;
    window->cursor = (SDL_Point){motion->x, motion->y};
    *event = (Event){.kind = EVENT_MOTION, .button = window->button, .dx = motion->xrel, .dy = motion->yrel};
    if (window->captured) return true;
    event->dx = (motion->x - from.x) * window->pixels_per_point;
    event->dy = (motion->y - from.y) * window->pixels_per_point;
    return window->button != BUTTON_NONE;
}

static bool take_window_event(const SDL_WindowEvent *change, Event *event) {
    event->kind = change->event == SDL_WINDOWEVENT_FOCUS_LOST ? EVENT_FOCUS_LOST : EVENT_EXPOSED;
    return change->event == SDL_WINDOWEVENT_FOCUS_LOST || change->event == SDL_WINDOWEVENT_EXPOSED ||
           change->event == SDL_WINDOWEVENT_SIZE_CHANGED;
}

static bool take_drop(Window *window, const SDL_DropEvent *drop, Event *event) {
    PathList *dropped = &window->dropped;
    Error unused; // out of memory, the file is merely left out
    if (window->drop_complete) path_list_release(dropped);
    window->drop_complete = drop->type == SDL_DROPCOMPLETE;
    if (drop->type == SDL_DROPFILE) path_list_add(dropped, drop->file, &unused);
    SDL_free(drop->file);
    *event = (Event){
        .kind = EVENT_DROP, .paths = (const char *const *)dropped->paths, .path_count = dropped->count};
    return window->drop_complete && dropped->count > 0;
}

static bool take(Window *window, const SDL_Event *raw, Event *event) {
    *event = (Event){0};
    switch (raw->type) {
    case SDL_KEYDOWN:
    case SDL_KEYUP:
        return take_key(window, &raw->key, event);
    case SDL_MOUSEBUTTONDOWN:
    case SDL_MOUSEBUTTONUP:
        return take_button(window, &raw->button, event);
    case SDL_MOUSEMOTION:
        return take_motion(window, &raw->motion, event);
    case SDL_MOUSEWHEEL:
        *event = (Event){.kind = EVENT_WHEEL, .dy = raw->wheel.preciseY};
        return true;
    case SDL_WINDOWEVENT:
        return take_window_event(&raw->window, event);
    case SDL_DROPBEGIN:
    case SDL_DROPFILE:
    case SDL_DROPTEXT:
    case SDL_DROPCOMPLETE:
        return take_drop(window, &raw->drop, event);
    case SDL_QUIT:
        event->kind = EVENT_CLOSE;
        return true;
    default:
        return false;
    }
}

bool window_poll(Window *window, Event *event) {
    for (SDL_Event raw; SDL_PollEvent(&raw);) {
        if (!take(window, &raw, event)) continue;
        event->shift = window->shift;
        event->x = (window->cursor.x + 0.5) * window->pixels_per_point;
        event->y = (window->cursor.y + 0.5) * window->pixels_per_point;
        return true;
    }
    return false;
}

Held window_held(Window *window) {
    Held held = window->tapped;
    window->tapped = (Held){0};
    int count;
    const Uint8 *down = SDL_GetKeyboardState(&count);
    for (int scancode = 0; scancode < count; scancode++) {
        Action action = down[scancode] ? keys_action(scancode) : ACTION_NONE;
        if (action < ACTION_FIRST_COMMAND) held.keys[action] |= down[scancode];
    }
    return held;
}

void window_wait(double seconds) { SDL_WaitEventTimeout(NULL, (int)ceil(seconds * 1000)); }

bool window_is_closing(void) { return SDL_QuitRequested(); }

bool window_lock(Window *window, int width, int height, Picture *picture, Error *error) {
    if (!window->texture || window->texture_width != width || window->texture_height != height) {
        if (window->texture) SDL_DestroyTexture(window->texture);
        // Without alpha this is the screen's own format, so presenting is a plain copy.
        window->texture = SDL_CreateTexture(window->renderer, SDL_PIXELFORMAT_XRGB8888,
                                            SDL_TEXTUREACCESS_STREAMING, width, height);
        window->texture_width = width;
        window->texture_height = height;
    }
    void *pixels;
    int pitch;
    if (!window->texture || SDL_LockTexture(window->texture, NULL, &pixels, &pitch) != 0)
        return error_set(error, "cannot show a picture of %d x %d: %s", width, height, SDL_GetError());
    *picture = (Picture){.width = width, .height = height, .pixels = pixels, .pitch = pitch / sizeof(Pixel)};
    return true;
}

void window_present(Window *window) {
    SDL_UnlockTexture(window->texture);
    SDL_RenderCopy(window->renderer, window->texture, NULL, NULL);
    SDL_RenderPresent(window->renderer);
}

void window_set_title(Window *window, const char *title) {
    if (strcmp(title, SDL_GetWindowTitle(window->handle)) != 0) SDL_SetWindowTitle(window->handle, title);
}

void window_set_captured(Window *window, bool captured) {
    if (captured == window->captured) return;
    window->captured = captured;
    SDL_SetRelativeMouseMode(captured ? SDL_TRUE : SDL_FALSE);
}

void window_toggle_full_screen(Window *window) {
    bool full = SDL_GetWindowFlags(window->handle) & SDL_WINDOW_FULLSCREEN;
    SDL_SetWindowFullscreen(window->handle, full ? 0 : SDL_WINDOW_FULLSCREEN_DESKTOP);
}

void window_copy_text(const char *text) { SDL_SetClipboardText(text); }
