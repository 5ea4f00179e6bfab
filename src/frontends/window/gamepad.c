#include "frontends/window/gamepad.h"

#include "base/vec.h"

#include <stdlib.h>

enum { MAX_DEVICES = 8, MAX_AXES = SDL_CONTROLLER_AXIS_MAX, JITTER = 1024 };

// Worn sticks rest this far from the middle.
static const double dead_zone = 0.2;

typedef struct {
    SDL_Joystick *joystick;
    SDL_GameController *controller; // NULL when SDL does not know the layout; otherwise it owns the joystick
    // Some virtual machines present their pointer as a joystick, which then rests anywhere. So an axis counts
    // only once it has left the place where it was first seen.
    int first_seen[MAX_AXES];
    bool is_seen[MAX_AXES], has_moved[MAX_AXES];
} Device;

struct Gamepads {
    const Sdl *sdl;
    Device devices[MAX_DEVICES];
    int count;
};

Gamepads *gamepads_open(const Sdl *sdl) {
    if (sdl->SDL_InitSubSystem(SDL_INIT_GAMECONTROLLER) != 0) return NULL;
    // While joystick events are on, SDL wakes a thousand times a second to look for them.
    sdl->SDL_JoystickEventState(SDL_IGNORE);
    sdl->SDL_GameControllerEventState(SDL_IGNORE);
    Gamepads *gamepads = calloc(1, sizeof *gamepads);
    if (gamepads)
        gamepads->sdl = sdl;
    else
        sdl->SDL_QuitSubSystem(SDL_INIT_GAMECONTROLLER);
    return gamepads;
}

static void remove_device(Gamepads *gamepads, int index) {
    const Sdl *sdl = gamepads->sdl;
    Device *device = &gamepads->devices[index];
    if (device->controller)
        sdl->SDL_GameControllerClose(device->controller);
    else
        sdl->SDL_JoystickClose(device->joystick);
    *device = gamepads->devices[--gamepads->count];
}

void gamepads_close(Gamepads *gamepads) {
    if (!gamepads) return;
    const Sdl *sdl = gamepads->sdl;
    while (gamepads->count > 0) remove_device(gamepads, 0);
    free(gamepads);
    sdl->SDL_QuitSubSystem(SDL_INIT_GAMECONTROLLER);
}

// Returns whether a device has come.
static bool follow_plugging(Gamepads *gamepads) {
    const Sdl *sdl = gamepads->sdl;
    for (int i = gamepads->count - 1; i >= 0; i--)
        if (!sdl->SDL_JoystickGetAttached(gamepads->devices[i].joystick)) remove_device(gamepads, i);
    int known = gamepads->count;
    for (int i = 0; i < sdl->SDL_NumJoysticks() && gamepads->count < MAX_DEVICES; i++) {
        if (sdl->SDL_JoystickFromInstanceID(sdl->SDL_JoystickGetDeviceInstanceID(i))) continue;
        Device device = {.controller = sdl->SDL_IsGameController(i) ? sdl->SDL_GameControllerOpen(i) : NULL};
        device.joystick = device.controller ? sdl->SDL_GameControllerGetJoystick(device.controller)
                                            : sdl->SDL_JoystickOpen(i);
        if (device.joystick) gamepads->devices[gamepads->count++] = device;
    }
    return gamepads->count > known;
}

// Rises from zero at the edge of the dead zone, so that slow movements stay possible.
static void add_axis(double *sum, int position) {
    double share = clamp((double)position / SDL_JOYSTICK_AXIS_MAX, -1, 1);
    double live = copysign(fmax(fabs(share) - dead_zone, 0) / (1 - dead_zone), share);
    *sum = clamp(*sum + live, -1, 1);
}

static int read_axis(const Sdl *sdl, Device *device, int axis) {
    int position = device->controller ? sdl->SDL_GameControllerGetAxis(device->controller, axis)
                                      : sdl->SDL_JoystickGetAxis(device->joystick, axis);
    if (!device->is_seen[axis]) device->first_seen[axis] = position;
    device->is_seen[axis] = true;
    device->has_moved[axis] |= abs(position - device->first_seen[axis]) > JITTER;
    return device->has_moved[axis] ? position : 0;
}

static void add_controller(const Sdl *sdl, Sticks *sticks, Device *device) {
    SDL_GameController *pad = device->controller;
    add_axis(&sticks->right, read_axis(sdl, device, SDL_CONTROLLER_AXIS_LEFTX));
    add_axis(&sticks->forward, -read_axis(sdl, device, SDL_CONTROLLER_AXIS_LEFTY));
    add_axis(&sticks->look_right, read_axis(sdl, device, SDL_CONTROLLER_AXIS_RIGHTX));
    add_axis(&sticks->look_up, -read_axis(sdl, device, SDL_CONTROLLER_AXIS_RIGHTY));
    add_axis(&sticks->rise, read_axis(sdl, device, SDL_CONTROLLER_AXIS_TRIGGERRIGHT) -
                                read_axis(sdl, device, SDL_CONTROLLER_AXIS_TRIGGERLEFT));
    int shoulders = sdl->SDL_GameControllerGetButton(pad, SDL_CONTROLLER_BUTTON_RIGHTSHOULDER) -
                    sdl->SDL_GameControllerGetButton(pad, SDL_CONTROLLER_BUTTON_LEFTSHOULDER);
    add_axis(&sticks->roll, shoulders * SDL_JOYSTICK_AXIS_MAX);
}

// Further axes may be throttles, which rest anywhere; so the hat looks around instead.
static void add_joystick(const Sdl *sdl, Sticks *sticks, Device *device) {
    SDL_Joystick *joystick = device->joystick;
    add_axis(&sticks->right, read_axis(sdl, device, 0));
    add_axis(&sticks->forward, -read_axis(sdl, device, 1));
    int hat =
        sdl->SDL_JoystickNumHats(joystick) > 0 ? sdl->SDL_JoystickGetHat(joystick, 0) : SDL_HAT_CENTERED;
    add_axis(&sticks->look_right, (!!(hat & SDL_HAT_RIGHT) - !!(hat & SDL_HAT_LEFT)) * SDL_JOYSTICK_AXIS_MAX);
    add_axis(&sticks->look_up, (!!(hat & SDL_HAT_UP) - !!(hat & SDL_HAT_DOWN)) * SDL_JOYSTICK_AXIS_MAX);
}

Sticks gamepads_read(Gamepads *gamepads) {
    Sticks sticks = {0};
    if (!gamepads) return sticks;
    const Sdl *sdl = gamepads->sdl;
    sdl->SDL_JoystickUpdate();
    if (follow_plugging(gamepads)) sdl->SDL_JoystickUpdate(); // until which a new device reads as zero
    for (int i = 0; i < gamepads->count; i++) {
        Device *device = &gamepads->devices[i];
        if (device->controller)
            add_controller(sdl, &sticks, device);
        else
            add_joystick(sdl, &sticks, device);
    }
    return sticks;
}

int gamepads_count(const Gamepads *gamepads) { return gamepads ? gamepads->count : 0; }
