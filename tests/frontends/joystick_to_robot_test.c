// The whole way: a virtual joystick, SDL, the window, the loop, and the snapshot that is on the screen.
#include "base/clock.h"
#include "frontends/window/window.h"
#include "support/driver.h"
#include "viewer/loop.h"

#include <SDL.h>
#include <string.h>

// Runs frames until one that was begun from now on has been shown.
static const Snapshot *next_picture(Loop *loop) {
    const Refiner *refiner = &loop->app->refiner;
    double from = clock_seconds();
    do {
        Error error;
        assert_true(loop_run_frame(loop, &error));
        assert_true(clock_seconds() < from + 120);
    } while (refiner->started_at < from || !refiner_snapshot(refiner));
    return refiner_snapshot(refiner);
}

// Its poses are instances that share one placement, so any will do.
static Affine robot_placement(Loop *loop) {
    const Snapshot *snapshot = next_picture(loop);
    const Part *parts = loop->app->view.model->scene->parts;
    size_t i = 0;
    while (strcmp(parts[snapshot->instances[i].part].name, "robot") != 0)
        assert_true(++i < snapshot->instance_count);
    return snapshot->instances[i].transform;
}

static Affine after_pushing(Loop *loop, SDL_Joystick *stick, int axis, Sint16 position) {
    SDL_JoystickSetVirtualAxis(stick, axis, position);
    for (int i = 0; i < 3; i++) next_picture(loop);
    SDL_JoystickSetVirtualAxis(stick, axis, 0);
    return robot_placement(loop);
}

static Vec3 place(Affine placement) { return affine_point(&placement, (Vec3){0, 0, 0}); }
static Vec3 heading(Affine placement) {
    return vec3_normalize(affine_direction(&placement, (Vec3){1, 0, 0}));
}

static void the_stick_walks_and_turns_the_robot(void **state) {
    (void)state;
    SDL_SetHintWithPriority(SDL_HINT_VIDEODRIVER, "dummy", SDL_HINT_OVERRIDE);
    SDL_SetHintWithPriority(SDL_HINT_RENDER_DRIVER, "software", SDL_HINT_OVERRIDE);
    SDL_SetHintWithPriority(SDL_HINT_FRAMEBUFFER_ACCELERATION, "0", SDL_HINT_OVERRIDE);
    SDL_SetHint(SDL_HINT_JOYSTICK_ALLOW_BACKGROUND_EVENTS, "1"); // a dummy window never has the focus
    Settings settings = driver_settings(NULL, 0);
    settings.scene = BUILTIN_ROBOT;
    Loop loop;
    Error error;
    assert_true(loop_open(&loop, &settings, &window_frontend, &error));
    next_picture(&loop);
    Vec3 eye = loop.app->view.request.frame.camera.position;
    int index = SDL_JoystickAttachVirtual(SDL_JOYSTICK_TYPE_FLIGHT_STICK, 2, 2, 0);
    next_picture(&loop);
    SDL_Joystick *stick = SDL_JoystickFromInstanceID(SDL_JoystickGetDeviceInstanceID(index));
    assert_non_null(stick);

    // The first push ends its patrol, and after that it stands unless it is pushed.
    Affine start = after_pushing(&loop, stick, 1, SDL_JOYSTICK_AXIS_MAX);
    assert_vec3_near(place(robot_placement(&loop)), place(start), 0);

    Affine walked = after_pushing(&loop, stick, 1, -SDL_JOYSTICK_AXIS_MAX);
    assert_vec3_near(vec3_normalize(vec3_sub(place(walked), place(start))), heading(start), 1e-6);

    Affine turned = after_pushing(&loop, stick, 0, SDL_JOYSTICK_AXIS_MAX);
    assert_vec3_near(place(turned), place(walked), 1e-9);
    assert_true(vec3_distance(heading(turned), heading(walked)) > 0.01);
    assert_vec3_near(loop.app->view.request.frame.camera.position, eye, 0);
    assert_true(loop_close(&loop));
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_stick_walks_and_turns_the_robot)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
