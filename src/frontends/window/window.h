// The viewer in a window on the desktop, with gamepads, through SDL.
#pragma once

#include "viewer/frontend.h"

// The window shrinks, keeping its shape, if it would not fit the screen. Opening fails without a display.
extern const Frontend window_frontend;
