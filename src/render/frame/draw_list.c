#include "render/frame/draw_list.h"

#include "base/memory.h"

#include <string.h>

enum { INSTANCES_PER_TASK = 64, WORDS_PER_TASK = 8, DRAWS_AHEAD = 16 };

// Between preparing and sorting, `ranks` holds sort keys: the upper 22 bits of a positive float without its
// sign, which order depths to within a ten-thousandth, and above them what the draw adds to the list's
// contents.
enum { DIGIT_BITS = 11, DIGITS = 1 << DIGIT_BITS, KEY_CONTENTS_SHIFT = 2 * DIGIT_BITS };

// What hides others should come first. What is blended should come in the order of compositing, and among
// separate parts of a like size, that is the order of their middles.
static uint32_t sort_key(const Draw *draw) {
    uint32_t bits;
    memcpy(&bits, draw->pass == DRAW_BLENDED ? &draw->distance : &draw->nearest, sizeof bits);
    bool unlit_cloud =
        draw->mesh->kind == PRIMITIVE_POINTS && draw->mesh->layout.place[COLUMN_NORMAL] == COLUMN_ABSENT;
    unsigned contents = draw->pass | (unlit_cloud ? HOLDS_UNLIT_CLOUD : 0) |
                        (draw->translucent && draw->pass == DRAW_STROKES ? HOLDS_TRANSLUCENT_STROKES : 0) |
                        (draw->square_texels ? HOLDS_SQUARE_TEXELS : 0) |
                        (draw->drawn_as != PRIMITIVE_POINTS ? HOLDS_EDGES : 0);
    return (bits & INT32_MAX) >> (31 - KEY_CONTENTS_SHIFT) | contents << KEY_CONTENTS_SHIFT;
}

typedef struct {
    DrawList *list;
    const Snapshot *snapshot;
    const FrameDef *def;
    const View *view;
} PrepareJob;

static void prepare_instances(void *context, size_t begin, size_t end, int worker) {
    (void)worker;
    const PrepareJob *job = context;
    for (size_t i = begin; i < end; i++) {
        Draw *draw = &job->list->draws[i];
        bool drawn = draw_prepare(draw, job->snapshot, (uint32_t)i, job->def, job->view);
        job->list->ranks[i] = drawn ? sort_key(draw) : NOT_DRAWN;
    }
}

bool draw_list_prepare(DrawList *list, const Snapshot *snapshot, const FrameDef *def, const View *view,
                       Pool *pool) {
    size_t count = snapshot->instance_count;
    if (count > list->capacity) {
        draw_list_release(list);
        list->draws = memory_array(count, sizeof *list->draws);
        list->ranks = memory_array(count, sizeof *list->ranks);
        list->order = memory_array(count, sizeof *list->order);
        list->sorting = memory_array(count, sizeof *list->sorting);
        if (!list->draws || !list->ranks || !list->order || !list->sorting) return false;
        list->capacity = count;
    }
    PrepareJob job = {list, snapshot, def, view};
    pool_run_ranges(pool, count, INSTANCES_PER_TASK, prepare_instances, &job);
    return true;
}

// One stable pass of a radix sort.
static void sort_by_digit(const DrawList *list, int shift, const uint32_t *from, uint32_t *to) {
    uint32_t starts[DIGITS + 1] = {0};
    for (size_t i = 0; i < list->count; i++) starts[(list->ranks[from[i]] >> shift & (DIGITS - 1)) + 1]++;
    for (int digit = 0; digit < DIGITS; digit++) starts[digit + 1] += starts[digit];
    for (size_t i = 0; i < list->count; i++)
        to[starts[list->ranks[from[i]] >> shift & (DIGITS - 1)]++] = from[i];
}

void draw_list_sort(DrawList *list, size_t instance_count) {
    uint32_t all_keys = 0;
    list->count = 0;
    for (size_t i = 0; i < instance_count; i++) {
        if (list->ranks[i] == NOT_DRAWN) continue;
        all_keys |= list->ranks[i];
        list->order[list->count++] = (uint32_t)i;
    }
    list->contents = all_keys >> KEY_CONTENTS_SHIFT;
    sort_by_digit(list, 0, list->order, list->sorting);
    sort_by_digit(list, DIGIT_BITS, list->sorting, list->order);
}

static void mark_reach(void *context, size_t begin, size_t end, int worker) {
    (void)worker;
    DrawList *list = context;
    size_t stride = list->words_per_line;
    for (int line = 0; line < list->tile_columns + list->tile_rows; line++)
        memset(list->reach + (size_t)line * stride + begin, 0, (end - begin) * sizeof *list->reach);
    for (size_t rank = 64 * begin; rank < 64 * end && rank < list->count; rank++) {
        size_t soon = rank + DRAWS_AHEAD < list->count ? rank + DRAWS_AHEAD : rank;
        __builtin_prefetch(&draw_list_at(list, soon)->box);
        list->ranks[list->order[rank]] = (uint32_t)rank;
        PixelBox box = draw_list_at(list, rank)->box;
        uint64_t *columns = list->reach + rank / 64, *rows = columns + (size_t)list->tile_columns * stride;
        uint64_t bit = (uint64_t)1 << rank % 64;
        for (int x = box.left / TILE_WIDTH; x * TILE_WIDTH < box.right; x++)
            columns[(size_t)x * stride] |= bit;
        for (int y = box.top / TILE_HEIGHT; y * TILE_HEIGHT < box.bottom; y++)
            rows[(size_t)y * stride] |= bit;
    }
}

bool draw_list_assign_tiles(DrawList *list, const View *view, Pool *pool) {
    list->tile_columns = (view->width + TILE_WIDTH - 1) / TILE_WIDTH;
    list->tile_rows = (view->height + TILE_HEIGHT - 1) / TILE_HEIGHT;
    list->words_per_line = (list->count + 63) / 64;
    size_t words = list->words_per_line * (size_t)(list->tile_columns + list->tile_rows);
    if (!ARRAY_RESERVE(list->reach, list->reach_capacity, words)) return false;
    pool_run_ranges(pool, list->words_per_line, WORDS_PER_TASK, mark_reach, list);
    return true;
}

void draw_list_release(DrawList *list) {
    free(list->draws);
    free(list->ranks);
    free(list->order);
    free(list->sorting);
    free(list->reach);
    *list = (DrawList){0};
}
