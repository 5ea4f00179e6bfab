// The viewer in the terminal that the program was started from.
#pragma once

#include "viewer/frontend.h"

extern const Frontend terminal_frontend;
