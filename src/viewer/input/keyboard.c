#include "viewer/input/keyboard.h"

#include <assert.h>

bool keyboard_translate(Keyboard *keyboard, Event *event) {
    // The releases will go to another window.
    if (event->kind == EVENT_FOCUS_LOST) *keyboard = (Keyboard){0};
    if (event->kind != EVENT_KEY_DOWN && event->kind != EVENT_KEY_UP) return true;
    assert(event->key < KEY_COUNT);
    keyboard->down[event->key] = event->kind == EVENT_KEY_DOWN;
    if (event->kind == EVENT_KEY_UP) return false;
    keyboard->tapped[event->key] = true;
    event->kind = EVENT_COMMAND;
    event->action = keys_action(event->key);
    return event->action >= ACTION_FIRST_COMMAND;
}

Held keyboard_take_held(Keyboard *keyboard) {
    Held held = {0};
    for (int key = 0; key < KEY_COUNT; key++) {
        if (!keyboard->down[key] && !keyboard->tapped[key]) continue;
        keyboard->tapped[key] = false;
        Action action = keys_action(key);
        if (action < ACTION_FIRST_COMMAND) held.keys[action] = true;
    }
    return held;
}
