// Outlines are found in the picture: between pixels that show different parts or CAD faces, where the normal
// turns sharply, and where the depth leaps. So their cost follows the pixels, and they suit whatever is
// drawn.
#pragma once

#include <stddef.h>
#include <stdint.h>

// Each array has a margin around the picture.
enum { OUTLINE_MARGIN = 16 };
enum { LABEL_NOTHING, LABEL_STROKE }; // the latter has no outline, and gives none

typedef struct {
    size_t pitch;
    float *nearness;
    int32_t *labels, *normals;
    uint8_t *counts; // of the samples that found an outline
} OutlineMap;

static inline size_t outline_place(const OutlineMap *map, int x, int y) {
    return (size_t)(y + OUTLINE_MARGIN) * map->pitch + (size_t)(x + OUTLINE_MARGIN);
}
