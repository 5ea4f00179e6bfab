// The draws of one frame from front to back, and which of them each tile has to look at.
#pragma once

#include "render/frame/draw.h"

// Small enough for a tile's buffers to stay in the second-level cache, and large enough that few clusters
// lie in more than one.
enum { TILE_WIDTH = 128, TILE_HEIGHT = 64 };

enum {
    HOLDS_UNLIT_CLOUD = DRAW_ANY + 1, // points that are unlit for want of normals
    HOLDS_TRANSLUCENT_STROKES = HOLDS_UNLIT_CLOUD << 1,
    HOLDS_SQUARE_TEXELS = HOLDS_TRANSLUCENT_STROKES << 1,
    HOLDS_EDGES = HOLDS_SQUARE_TEXELS << 1, // anything but points, which look the same at every sample
};

#define NOT_DRAWN UINT32_MAX

// Zeroed at first, and used again for each frame: once large enough it allocates nothing.
typedef struct {
    Draw *draws;       // one for each instance
    uint32_t *ranks;   // each instance's place in `order`, or NOT_DRAWN
    uint32_t *order;   // the `count` instances that are drawn
    uint32_t *sorting; // scratch
    size_t count, capacity;

    // For each column of tiles and then each row, a bit for each rank: whether that draw reaches into it.
    uint64_t *reach;
    size_t reach_capacity, words_per_line;
    int tile_columns, tile_rows;

    unsigned contents; // the DrawPass of every draw, and the bits below
} DrawList;

// The three steps of filling it. Only the second is serial. They fail when out of memory.
bool draw_list_prepare(DrawList *list, const Snapshot *snapshot, const FrameDef *def, const View *view,
                       Pool *pool);
void draw_list_sort(DrawList *list, size_t instance_count);
bool draw_list_assign_tiles(DrawList *list, const View *view, Pool *pool);

void draw_list_release(DrawList *list);

static inline const Draw *draw_list_at(const DrawList *list, size_t rank) {
    return &list->draws[list->order[rank]];
}

// Bit i: the draw of rank 64 * word + i may cover part of the tile.
static inline uint64_t draw_list_in_tile(const DrawList *list, int column, int row, size_t word) {
    return list->reach[(size_t)column * list->words_per_line + word] &
           list->reach[(size_t)(list->tile_columns + row) * list->words_per_line + word];
}
