// File names with fields in braces: {model}, {model.ext}, and {frame} or {frame:DIGITS}.
#pragma once

#include "base/error.h"

// `pattern` may be NULL.
bool pattern_has_model(const char *pattern);
bool pattern_has_frame(const char *pattern);

// Refuses what looks like a mistyped field. Other braces are part of the name.
bool pattern_check(const char *pattern, Error *error);

typedef struct {
    char text[4100]; // longer than any path, so that one that was cut short cannot be opened
} FileName;

// `model` is the input's name, with any folders that are to be kept, or the built-in scene's name.
FileName pattern_expand(const char *pattern, const char *model, int frame);
