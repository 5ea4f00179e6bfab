// --reference
#pragma once

#include "cli/studio.h"

// Compares the studio's picture with a PNG and prints the difference. Reports its own failures.
Status compare_with_reference(Studio *studio, const char *path, Colour background);
