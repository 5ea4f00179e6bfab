// The scenes that are compiled into the program.
#pragma once

#include "formats/load.h"

typedef enum {
    BUILTIN_WAVE,
    BUILTIN_CUBE,
    BUILTIN_ROBOT,
    BUILTIN_ROOM,
    BUILTIN_SHARDS,
    BUILTIN_COUNT
} BuiltinScene;

// As --scene spells them.
extern const char *const builtin_names[BUILTIN_COUNT];

// A new scene posed at time 0, with its look, up axis, camera and flying speed set; NULL on failure.
// `wave_points` is the wave's points a side, from 2 to 2048, or 0 for 50.
Scene *builtin_create(BuiltinScene which, int wave_points, const LoadDef *def, Error *error);
