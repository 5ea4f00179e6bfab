// The command line.
#pragma once

#include "base/error.h"
#include "settings/settings.h"

// Applies the arguments, without the program's name, over what the settings hold. Their `files` then point
// to the caller's array `files`, which has room for `count`. No text is copied.
bool arguments_apply(Settings *settings, const char *const *arguments, size_t count, const char **files,
                     Error *error);
