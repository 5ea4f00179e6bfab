#include "frontends/window/events.h"

#include <assert.h>
#include <stdio.h>

static_assert((int)KEY_SLASH == SDL_SCANCODE_SLASH && (int)KEY_UP == SDL_SCANCODE_UP &&
                  (int)KEY_PAD_9 == SDL_SCANCODE_KP_9 && (int)KEY_RIGHT_SHIFT == SDL_SCANCODE_RSHIFT,
              "keys are numbered as SDL's scancodes are");

// The digits keep their names even where the layout wants Shift for them.
static void read_layout(EventReader *reader) {
    const Sdl *sdl = reader->sdl;
    for (int key = KEY_A; key <= KEY_SLASH; key++)
        if (key <= KEY_Z || key >= KEY_MINUS)
            snprintf(reader->layout.labels[key], sizeof reader->layout.labels[key], "%s",
                     sdl->SDL_GetKeyName(sdl->SDL_GetKeyFromScancode(key)));
}

EventReader event_reader_create(const Sdl *sdl, SDL_Point cursor) {
    EventReader reader = {.sdl = sdl, .pixels_per_point = 1, .cursor = cursor};
    sdl->SDL_StopTextInput(); // or an input method would swallow the keys
    read_layout(&reader);
    return reader;
}

void event_reader_release(EventReader *reader) { path_list_release(&reader->dropped); }

// Each of these returns whether the event is one to hand out.

static bool take_key(EventReader *reader, const SDL_KeyboardEvent *key, Event *event) {
    reader->shift = key->keysym.mod & KMOD_SHIFT;
    bool down = key->state == SDL_PRESSED;
    // Keys pressed with Alt or the system's key are meant for the desktop, as in Alt+Tab.
    if (down && ((key->repeat && !reader->wants_text) || key->keysym.mod & (KMOD_LALT | KMOD_GUI)))
        return false;
    if ((int)key->keysym.scancode >= KEY_COUNT) return false;
    *event = (Event){.kind = down ? EVENT_KEY_DOWN : EVENT_KEY_UP, .key = (Key)key->keysym.scancode};
    return true;
}

static bool take_button(EventReader *reader, const SDL_MouseButtonEvent *click, Event *event) {
    Button button = click->button == SDL_BUTTON_LEFT     ? BUTTON_LEFT
                    : click->button == SDL_BUTTON_MIDDLE ? BUTTON_MIDDLE
                    : click->button == SDL_BUTTON_RIGHT  ? BUTTON_RIGHT
                                                         : BUTTON_NONE;
    reader->cursor = (SDL_Point){click->x, click->y};
    bool released = click->state == SDL_RELEASED, second = button == BUTTON_LEFT && click->clicks % 2 == 0;
    if (button == BUTTON_NONE || (released && button != reader->button)) return false;
    reader->button = released ? BUTTON_NONE : button;
    *event = (Event){.kind = released ? EVENT_RELEASE
                             : second ? EVENT_DOUBLE_CLICK
                                      : EVENT_PRESS,
                     .button = button};
    return true;
}

static bool take_motion(EventReader *reader, const SDL_MouseMotionEvent *motion, Event *event) {
    SDL_Point from = reader->cursor;
    reader->cursor = (SDL_Point){motion->x, motion->y};
    *event = (Event){.kind = EVENT_MOTION, .button = reader->button, .dx = motion->xrel, .dy = motion->yrel};
    if (reader->captured) return true;
    event->dx = (motion->x - from.x) * reader->pixels_per_point;
    event->dy = (motion->y - from.y) * reader->pixels_per_point;
    if (reader->button == BUTTON_NONE) event->kind = EVENT_HOVER;
    return true;
}

static bool take_window_event(const SDL_WindowEvent *change, Event *event) {
    event->kind = change->event == SDL_WINDOWEVENT_FOCUS_LOST ? EVENT_FOCUS_LOST : EVENT_EXPOSED;
    return change->event == SDL_WINDOWEVENT_FOCUS_LOST || change->event == SDL_WINDOWEVENT_EXPOSED ||
           change->event == SDL_WINDOWEVENT_SIZE_CHANGED;
}

static bool take_drop(EventReader *reader, const SDL_DropEvent *drop, Event *event) {
    PathList *dropped = &reader->dropped;
    Error unused; // out of memory, the file is merely left out
    if (reader->drop_complete) path_list_release(dropped);
    reader->drop_complete = drop->type == SDL_DROPCOMPLETE;
    if (drop->type == SDL_DROPFILE) path_list_add(dropped, drop->file, &unused);
    reader->sdl->SDL_free(drop->file);
    *event = (Event){
        .kind = EVENT_DROP, .paths = (const char *const *)dropped->paths, .path_count = dropped->count};
    return reader->drop_complete && dropped->count > 0;
}

static bool take(EventReader *reader, const SDL_Event *raw, Event *event) {
    *event = (Event){0};
    switch (raw->type) {
    case SDL_KEYDOWN:
    case SDL_KEYUP:
        return take_key(reader, &raw->key, event);
    case SDL_TEXTINPUT:
        event->kind = EVENT_TEXT;
        snprintf(event->text, sizeof event->text, "%s", raw->text.text);
        return true;
    case SDL_MOUSEBUTTONDOWN:
    case SDL_MOUSEBUTTONUP:
        return take_button(reader, &raw->button, event);
    case SDL_MOUSEMOTION:
        return take_motion(reader, &raw->motion, event);
    case SDL_MOUSEWHEEL:
        *event = (Event){.kind = EVENT_WHEEL, .dy = raw->wheel.preciseY};
        return true;
    case SDL_WINDOWEVENT:
        return take_window_event(&raw->window, event);
    case SDL_DROPBEGIN:
    case SDL_DROPFILE:
    case SDL_DROPTEXT:
    case SDL_DROPCOMPLETE:
        return take_drop(reader, &raw->drop, event);
    case SDL_KEYMAPCHANGED:
        read_layout(reader);
        return false;
    case SDL_QUIT:
        event->kind = EVENT_CLOSE;
        return true;
    default:
        return false;
    }
}

bool event_reader_poll(EventReader *reader, Event *event) {
    for (SDL_Event raw; reader->sdl->SDL_PollEvent(&raw);) {
        if (!take(reader, &raw, event)) continue;
        event->shift = reader->shift;
        event->x = (reader->cursor.x + 0.5) * reader->pixels_per_point;
        event->y = (reader->cursor.y + 0.5) * reader->pixels_per_point;
        return true;
    }
    return false;
}
