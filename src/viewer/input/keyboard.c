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
    // To someone who is flying, Shift means only haste.
    bool is_moving = false;
    for (int key = 0; event->shift && key < KEY_COUNT; key++)
        is_moving |= keyboard->down[key] && keys_action(key, false) >= ACTION_FORWARD &&
                     keys_action(key, false) <= ACTION_DOWN;
    event->action = keys_action(event->key, event->shift && !is_moving);
    return event->action >= ACTION_FIRST_COMMAND;
}

Held keyboard_take_held(Keyboard *keyboard) {
    Held held = {0};
    for (int key = 0; key < KEY_COUNT; key++) {
        if (!keyboard->down[key] && !keyboard->tapped[key]) continue;
        keyboard->tapped[key] = false;
        Action action = keys_action(key, false);
        if (action < ACTION_FIRST_COMMAND) held.keys[action] = true;
    }
    return held;
}
