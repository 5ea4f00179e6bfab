#include "viewer/gamepad.h"

#include "base/vec.h"

#include <SDL.h>
#include <stdlib.h>

enum { MAX_DEVICES = 8 };

// Worn sticks rest this far from the middle.
static const double dead_zone = 0.2;

typedef struct {
    SDL_Joystick *joystick;
    SDL_GameController *controller; // NULL when SDL does not know the layout; otherwise it owns the joystick
} Device;

struct Gamepads {
    Device devices[MAX_DEVICES];
    int count;
};

Gamepads *gamepads_open(void) {
    if (SDL_InitSubSystem(SDL_INIT_GAMECONTROLLER) != 0) return NULL;
    // While joystick events are on, SDL wakes a thousand times a second to look for them.
    SDL_JoystickEventState(SDL_IGNORE);
    SDL_GameControllerEventState(SDL_IGNORE);
    Gamepads *gamepads = calloc(1, sizeof *gamepads);
    if (!gamepads) SDL_QuitSubSystem(SDL_INIT_GAMECONTROLLER);
    return gamepads;
}

static void remove_device(Gamepads *gamepads, int index) {
    Device *device = &gamepads->devices[index];
    if (device->controller)
        SDL_GameControllerClose(device->controller);
    else
        SDL_JoystickClose(device->joystick);
    *device = gamepads->devices[--gamepads->count];
}

void gamepads_close(Gamepads *gamepads) {
    if (!gamepads) return;
    while (gamepads->count > 0) remove_device(gamepads, 0);
    free(gamepads);
    SDL_QuitSubSystem(SDL_INIT_GAMECONTROLLER);
}

static void follow_plugging(Gamepads *gamepads) {
    for (int i = gamepads->count - 1; i >= 0; i--)
        if (!SDL_JoystickGetAttached(gamepads->devices[i].joystick)) remove_device(gamepads, i);
    for (int i = 0; i < SDL_NumJoysticks() && gamepads->count < MAX_DEVICES; i++) {
        if (SDL_JoystickFromInstanceID(SDL_JoystickGetDeviceInstanceID(i))) continue;
        Device device = {.controller = SDL_IsGameController(i) ? SDL_GameControllerOpen(i) : NULL};
        device.joystick =
            device.controller ? SDL_GameControllerGetJoystick(device.controller) : SDL_JoystickOpen(i);
        if (device.joystick) gamepads->devices[gamepads->count++] = device;
    }
}

// Rises from zero at the edge of the dead zone, so that slow movements stay possible.
static void add_axis(double *sum, int position) {
    double share = clamp((double)position / SDL_JOYSTICK_AXIS_MAX, -1, 1);
    double live = copysign(fmax(fabs(share) - dead_zone, 0) / (1 - dead_zone), share);
    *sum = clamp(*sum + live, -1, 1);
}

static void add_controller(Sticks *sticks, SDL_GameController *pad) {
    add_axis(&sticks->right, SDL_GameControllerGetAxis(pad, SDL_CONTROLLER_AXIS_LEFTX));
    add_axis(&sticks->forward, -SDL_GameControllerGetAxis(pad, SDL_CONTROLLER_AXIS_LEFTY));
    add_axis(&sticks->look_right, SDL_GameControllerGetAxis(pad, SDL_CONTROLLER_AXIS_RIGHTX));
    add_axis(&sticks->look_up, -SDL_GameControllerGetAxis(pad, SDL_CONTROLLER_AXIS_RIGHTY));
    add_axis(&sticks->rise, SDL_GameControllerGetAxis(pad, SDL_CONTROLLER_AXIS_TRIGGERRIGHT) -
                                SDL_GameControllerGetAxis(pad, SDL_CONTROLLER_AXIS_TRIGGERLEFT));
    int shoulders = SDL_GameControllerGetButton(pad, SDL_CONTROLLER_BUTTON_RIGHTSHOULDER) -
                    SDL_GameControllerGetButton(pad, SDL_CONTROLLER_BUTTON_LEFTSHOULDER);
    add_axis(&sticks->roll, shoulders * SDL_JOYSTICK_AXIS_MAX);
}

// Further axes may be throttles, which rest anywhere; so the hat looks around instead.
static void add_joystick(Sticks *sticks, SDL_Joystick *joystick) {
    add_axis(&sticks->right, SDL_JoystickGetAxis(joystick, 0));
    add_axis(&sticks->forward, -SDL_JoystickGetAxis(joystick, 1));
    int hat = SDL_JoystickNumHats(joystick) > 0 ? SDL_JoystickGetHat(joystick, 0) : SDL_HAT_CENTERED;
    add_axis(&sticks->look_right, (!!(hat & SDL_HAT_RIGHT) - !!(hat & SDL_HAT_LEFT)) * SDL_JOYSTICK_AXIS_MAX);
    add_axis(&sticks->look_up, (!!(hat & SDL_HAT_UP) - !!(hat & SDL_HAT_DOWN)) * SDL_JOYSTICK_AXIS_MAX);
}

Sticks gamepads_read(Gamepads *gamepads) {
    Sticks sticks = {0};
    if (!gamepads) return sticks;
    SDL_JoystickUpdate();
    follow_plugging(gamepads);
    for (int i = 0; i < gamepads->count; i++) {
        const Device *device = &gamepads->devices[i];
        if (device->controller)
            add_controller(&sticks, device->controller);
        else
            add_joystick(&sticks, device->joystick);
    }
    return sticks;
}

int gamepads_count(const Gamepads *gamepads) { return gamepads ? gamepads->count : 0; }
