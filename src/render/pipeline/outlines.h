// The passes that draw outlines over a finished picture; see shade/outline.h.
#pragma once

#include "render/pipeline/effects.h"

// Zeroed at first, and used again for each frame. Free `memory`.
typedef struct {
    uint8_t *memory;
    size_t capacity;
} OutlineRoom;

// Fails when out of memory.
bool outlines_draw(const Crew *crew, const Frame *frame, OutlineRoom *room);
