// What xdotool cannot send, or not at an exact moment, goes to a window of SDL's dummy driver.
#include "frontends/window/window.h"
#include "settings/settings.h"
#include "support/test.h"
#include "viewer/input/keyboard.h"

#include <SDL.h>

static int open_window(void **state) {
    Error error;
    Event event;
    SDL_SetHintWithPriority(SDL_HINT_VIDEODRIVER, "dummy", SDL_HINT_OVERRIDE);
    SDL_SetHintWithPriority(SDL_HINT_RENDER_DRIVER, "software", SDL_HINT_OVERRIDE);
    SDL_SetHintWithPriority(SDL_HINT_FRAMEBUFFER_ACCELERATION, "0", SDL_HINT_OVERRIDE);
    *state = window_frontend.open(&(Settings){.resolution = {64, 48}}, &error);
    while (*state && window_frontend.poll(*state, &event)) continue;
    return !*state;
}

static int close_window(void **state) {
    window_frontend.close(*state);
    return 0;
}

// SDL ends each round of polling with a mark, which an event that is pushed later comes after.
static bool next_event(void *window, Event *event) {
    for (int round = 0; round < 2; round++)
        if (window_frontend.poll(window, event)) return true;
    return false;
}

static void push_key(SDL_Scancode scancode, Uint16 modifiers, bool repeat) {
    SDL_PushEvent(&(SDL_Event){.key = {SDL_KEYDOWN, .state = SDL_PRESSED, .repeat = repeat,
                                       .keysym = {scancode, .mod = modifiers}}});
}

static void push_drop(Uint32 type, const char *path) {
    SDL_Event event = {.drop.type = type};
    if (path) SDL_asprintf(&event.drop.file, "%s", path);
    SDL_PushEvent(&event);
}

static void files_dropped_together_come_as_one_event(void **state) {
    Event event;
    for (int round = 0; round < 2; round++) {
        push_drop(SDL_DROPBEGIN, NULL);
        push_drop(SDL_DROPFILE, "/a b.stl");
        push_drop(SDL_DROPTEXT, "words");
        push_drop(SDL_DROPFILE, "/c.obj");
        push_drop(SDL_DROPCOMPLETE, NULL);
        assert_true(next_event(*state, &event));
        assert_int_equal(event.kind, EVENT_DROP);
        assert_int_equal(event.path_count, 2);
        assert_string_equal(event.paths[0], "/a b.stl");
    }
    push_drop(SDL_DROPCOMPLETE, NULL); // as when what is dropped holds no file
    assert_false(next_event(*state, &event));
}

static void a_tap_between_two_frames_is_held_for_one(void **state) {
    Event event;
    Keyboard keyboard = {0};
    push_key(SDL_SCANCODE_W, 0, false);
    SDL_PushEvent(&(SDL_Event){.key = {SDL_KEYUP, .keysym = {SDL_SCANCODE_W, .mod = KMOD_LALT}}});
    while (next_event(*state, &event)) assert_false(keyboard_translate(&keyboard, &event));
    assert_true(keyboard_take_held(&keyboard).keys[ACTION_FORWARD]);
    assert_false(keyboard_take_held(&keyboard).keys[ACTION_FORWARD]);
}

static void key_repeat_and_the_shortcuts_of_the_desktop_are_no_commands(void **state) {
    Event event;
    push_key(SDL_SCANCODE_Q, 0, true);
    push_key(SDL_SCANCODE_TAB, KMOD_LALT, false);
    push_key(SDL_SCANCODE_P, KMOD_LCTRL, false);
    assert_true(next_event(*state, &event));
    assert_true(keyboard_translate(&(Keyboard){0}, &event));
    assert_int_equal(event.action, ACTION_PAUSE);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(files_dropped_together_come_as_one_event),
        cmocka_unit_test(a_tap_between_two_frames_is_held_for_one),
        cmocka_unit_test(key_repeat_and_the_shortcuts_of_the_desktop_are_no_commands),
    };
    return cmocka_run_group_tests(tests, open_window, close_window);
}
