#include "render/tile/pipeline.h"

#include "base/clock.h"
#include "base/memory.h"
#include "render/light/light.h"
#include "render/raster/raster.h"
#include "render/ray/ray.h"
#include "render/shade/shade.h"
#include "render/span/span.h"
#include "render/tile/layers.h"
#include "render/tile/pixels.h"

// In ninths of a pixel: a turned grid of 3 x 3, so no two samples share a row or a column. The centre comes
// first, and gives the depth.
static const int8_t sample_offsets[][2] = {{0, 0}, {3, -1},  {-3, 1}, {1, 3}, {-1, -3},
                                           {4, 2}, {-4, -2}, {2, -4}, {-2, 4}};

bool KERNEL(pipeline_find_visible)(Tile *tile) {
    double start = clock_seconds();
    if (tile->frame->engine == ENGINE_RAY)
        KERNEL(ray_tile)(tile);
    else if (tile->frame->engine == ENGINE_SPAN)
        KERNEL(span_tile)(tile);
    else
        KERNEL(raster_tile)(tile);
    tile->stats.seconds[FRAME_STEP_VISIBILITY] += clock_seconds() - start;
    return tile->slot_count > 1;
}

static void shade(Tile *tile, Pixel background) {
    if (tile->frame->light_map) KERNEL(light_apply)(tile);
    KERNEL(shade_tile)(tile, background);
}

static bool draw_single(Tile *tile) {
    tile_aim(tile, 0, 0);
    KERNEL(layers_begin_first)(tile);
    if (!KERNEL(pipeline_find_visible)(tile)) return false;
    shade(tile, pixel_from_colour(tile->frame->def->look.background));
    return true;
}

static bool draw_layered(Tile *tile) {
    const FrameDef *def = tile->frame->def;
    int sample_count = def->anti_aliased ? COUNT_OF(sample_offsets) : 1;
    bool found = false;
    for (int sample = 0; sample < sample_count; sample++) {
        tile_aim(tile, (float)sample_offsets[sample][0] / 9, (float)sample_offsets[sample][1] / 9);
        KERNEL(layers_begin_first)(tile);
        for (int layer = 0; !progress_cancelled(def->progress) && KERNEL(pipeline_find_visible)(tile);
             layer++) {
            if (!found) KERNEL(layers_clear_sums)(tile);
            found = true;
            shade(tile, 0);
            if (!KERNEL(layers_add)(tile, layer == 0, sample == 0)) break;
            KERNEL(layers_begin_next)(tile);
        }
    }
    if (found) KERNEL(layers_finish)(tile, sample_count);
    return found;
}

// Rows of 32-bit words in the caller's memory.
typedef struct {
    uint32_t *words;
    size_t pitch;
} Rows;

// From a buffer of the tile, or with a `step` of 0 from one block's worth of the same word.
INLINE void write_rows(const Tile *tile, const uint32_t *blocks, int step, Rows rows) {
    int width = tile->width, height = tile->height, whole = width & -BLOCK_SIDE;
    for (int y = 0; y < height; y++) {
        const uint32_t *from = blocks + TILE_ROW_PLACE(y) * step;
        uint32_t *to = rows.words + (size_t)(tile->top + y) * rows.pitch + tile->left;
        // Streaming pays only for whole cache lines.
        if (width == TILE_WIDTH && (uintptr_t)to % CACHE_LINE == 0) {
            for (int x = 0; x < TILE_WIDTH; x += BLOCK_SIDE)
                stream_four(to + x, from + x * BLOCK_SIDE * step);
            continue;
        }
        for (int x = 0; x < whole; x += BLOCK_SIDE)
            memcpy(to + x, from + x * BLOCK_SIDE * step, BLOCK_SIDE * sizeof *to);
        for (int x = whole; x < width; x++) memcpy(to + x, from + TILE_COLUMN_PLACE(x) * step, sizeof *to);
    }
    stream_finish();
}

static void copy_rows(const Tile *tile, const void *blocks, Rows rows) { write_rows(tile, blocks, 1, rows); }

static void fill_rows(const Tile *tile, const void *word, Rows rows) {
    uint32_t words[BLOCK_SIDE];
    for (int i = 0; i < BLOCK_SIDE; i++) memcpy(&words[i], word, sizeof *words);
    write_rows(tile, words, 0, rows);
}

static void write_depth(Tile *tile, Rows rows) {
    const float *nearness = tile->frame->layered ? tile->seen_nearness : tile->nearness;
    float *depths = tile->floor; // no longer needed
    for (int place = 0; place < TILE_PIXELS; place += LANES) {
        Floats n = floats_load(nearness + place);
        floats_store(depths + place, floats_select(floats_less(floats_of(0), n), lens_depth(&tile->lens, n),
                                                   floats_of(INFINITY)));
    }
    copy_rows(tile, depths, rows);
}

static bool has_draws(const Tile *tile) {
    const DrawList *draws = tile->frame->draws;
    for (size_t word = 0; word < draws->words_per_line; word++)
        if (draw_list_in_tile(draws, tile->column, tile->row, word)) return true;
    return false;
}

void KERNEL(pipeline_draw_tile)(Tile *tile) {
    const Frame *frame = tile->frame;
    const Picture *picture = &frame->picture;
    tile->shows_anything = has_draws(tile) && (frame->layered ? draw_layered(tile) : draw_single(tile));
    if (!picture->pixels) return;
    Rows pixels = {picture->pixels, picture->pitch ? picture->pitch : (size_t)picture->width};
    Rows depths = {(uint32_t *)picture->depth, (size_t)picture->width};
    if (tile->shows_anything) {
        copy_rows(tile, tile->colours, pixels);
        if (picture->depth) write_depth(tile, depths);
    } else {
        fill_rows(tile, &(Pixel){pixel_from_colour(frame->def->look.background)}, pixels);
        if (picture->depth) fill_rows(tile, &(float){INFINITY}, depths);
    }
}
