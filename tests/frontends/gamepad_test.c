#include "frontends/window/gamepad.h"
#include "support/test.h"

#include <SDL.h>

typedef struct {
    Gamepads *gamepads;
    SDL_Joystick *device;
    int index, others; // real devices may be plugged in too
} Bench;

static Bench plug_in(SDL_JoystickType type, int axes, int buttons) {
    static Sdl sdl;
    Error error;
    assert_true(sdl_load(&sdl, &error));
    Bench bench = {.gamepads = gamepads_open(&sdl)};
    assert_non_null(bench.gamepads);
    gamepads_read(bench.gamepads);
    bench.others = gamepads_count(bench.gamepads);
    bench.index = SDL_JoystickAttachVirtual(type, axes, buttons, 1);
    gamepads_read(bench.gamepads);
    assert_int_equal(gamepads_count(bench.gamepads), bench.others + 1);
    bench.device = SDL_JoystickFromInstanceID(SDL_JoystickGetDeviceInstanceID(bench.index));
    return bench;
}

static Sticks move(const Bench *bench, int axis, double share) {
    SDL_JoystickSetVirtualAxis(bench->device, axis, (Sint16)(share * SDL_JOYSTICK_AXIS_MAX));
    return gamepads_read(bench->gamepads);
}

static void finish(const Bench *bench) {
    gamepads_close(bench->gamepads);
    SDL_Quit();
}

static void a_plain_joystick_has_a_dead_zone_and_a_hat(void **state) {
    (void)state;
    Bench bench = plug_in(SDL_JOYSTICK_TYPE_FLIGHT_STICK, 3, 2);
    assert_near(move(&bench, 1, -0.19).forward, 0, 0);
    assert_near(move(&bench, 1, -0.6).forward, 0.5, 1e-3);
    assert_near(move(&bench, 0, -1).right, -1, 0);
    assert_near(move(&bench, 2, 1).look_right, 0, 0); // a throttle
    SDL_JoystickSetVirtualHat(bench.device, 0, SDL_HAT_UP);
    assert_near(gamepads_read(bench.gamepads).look_up, 1, 0);
    finish(&bench);
}

static void a_gamepad_has_two_sticks_triggers_and_shoulders(void **state) {
    (void)state;
    Bench bench =
        plug_in(SDL_JOYSTICK_TYPE_GAMECONTROLLER, SDL_CONTROLLER_AXIS_MAX, SDL_CONTROLLER_BUTTON_MAX);
    assert_near(move(&bench, SDL_CONTROLLER_AXIS_LEFTY, -1).forward, 1, 0);
    assert_near(move(&bench, SDL_CONTROLLER_AXIS_RIGHTX, 0.6).look_right, 0.5, 1e-3);
    move(&bench, SDL_CONTROLLER_AXIS_TRIGGERLEFT, -1);
    assert_near(move(&bench, SDL_CONTROLLER_AXIS_TRIGGERRIGHT, 1).rise, 1, 1e-3);
    SDL_JoystickSetVirtualButton(bench.device, SDL_CONTROLLER_BUTTON_LEFTSHOULDER, 1);
    assert_near(gamepads_read(bench.gamepads).roll, -1, 0);
    finish(&bench);
}

static void unplugging_lets_go_of_the_stick(void **state) {
    (void)state;
    Bench bench =
        plug_in(SDL_JOYSTICK_TYPE_GAMECONTROLLER, SDL_CONTROLLER_AXIS_MAX, SDL_CONTROLLER_BUTTON_MAX);
    assert_near(move(&bench, SDL_CONTROLLER_AXIS_LEFTX, 1).right, 1, 0);
    assert_int_equal(SDL_JoystickDetachVirtual(bench.index), 0);
    assert_near(gamepads_read(bench.gamepads).right, 0, 0);
    assert_int_equal(gamepads_count(bench.gamepads), bench.others);
    finish(&bench);
}

static void a_stick_that_rests_off_centre_moves_nothing_until_it_moves(void **state) {
    Bench bench = plug_in(SDL_JOYSTICK_TYPE_UNKNOWN, 2, 2);
    SDL_Joystick *pointer = SDL_JoystickOpen(SDL_JoystickAttachVirtual(SDL_JOYSTICK_TYPE_UNKNOWN, 2, 2, 0));
    SDL_JoystickSetVirtualAxis(pointer, 0, -30000);
    SDL_JoystickUpdate();
    SDL_JoystickClose(pointer);
    for (int i = 0; i < 3; i++) assert_near(gamepads_read(bench.gamepads).right, 0, 0);
    bench.device = SDL_JoystickFromInstanceID(SDL_JoystickGetDeviceInstanceID(bench.index + 1));
    assert_near(move(&bench, 0, 1).right, 1, 0);
    finish(&bench);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_plain_joystick_has_a_dead_zone_and_a_hat),
        cmocka_unit_test(a_gamepad_has_two_sticks_triggers_and_shoulders),
        cmocka_unit_test(unplugging_lets_go_of_the_stick),
        cmocka_unit_test(a_stick_that_rests_off_centre_moves_nothing_until_it_moves),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
