// The helper programs and modules that are installed with swoop.
#pragma once

#include "base/error.h"

#include <limits.h>

// Finds libexec/swoop/NAME in the prefix of the program or library that holds this code, wherever that has
// been moved. The build folder is such a prefix too.
bool installation_find(const char *name, char path[PATH_MAX], Error *error);
