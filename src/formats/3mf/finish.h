// What a 3MF property makes a corner of a triangle look like.
#pragma once

#include "formats/3mf/model.h"

typedef struct {
    bool has_colour;
    Pixel colour;
    const Resource *texture; // or NULL
    float uv[2];
    bool is_decal;       // the texture covers the colour, rather than multiplies it
    bool is_approximate; // its layers are more than one texture and one colour can show
} Finish;

// A group of a kind that swoop does not know gives neither colour nor texture.
bool finish_find(const Model *model, uint32_t group, uint32_t index, Finish *finish, Error *error);
