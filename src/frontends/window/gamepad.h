// Every gamepad and plain joystick that is plugged in, read as one.
#pragma once

#include "frontends/window/sdl.h"
#include "viewer/input/event.h"

typedef struct Gamepads Gamepads;

// NULL where the system offers no joysticks at all, which the other functions accept.
Gamepads *gamepads_open(const Sdl *sdl);
void gamepads_close(Gamepads *gamepads);

// Also notices devices that have come and gone.
Sticks gamepads_read(Gamepads *gamepads);
int gamepads_count(const Gamepads *gamepads);
