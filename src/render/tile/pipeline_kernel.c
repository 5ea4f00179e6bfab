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

// From the tile's blocks to rows of 32-bit words, `pitch` apart.
static void write_rows(const Tile *tile, const void *blocks, void *rows, size_t pitch) {
    int width = tile->width, height = tile->height, whole = width & -BLOCK_SIDE;
    for (int y = 0; y < height; y++) {
        const uint32_t *from = (const uint32_t *)blocks + TILE_ROW_PLACE(y);
        uint32_t *to = (uint32_t *)rows + (size_t)(tile->top + y) * pitch + tile->left;
        for (int x = 0; x < whole; x += BLOCK_SIDE)
            memcpy(to + x, from + x * BLOCK_SIDE, BLOCK_SIDE * sizeof *to);
        for (int x = whole; x < width; x++) memcpy(to + x, from + TILE_COLUMN_PLACE(x), sizeof *to);
    }
}

static void fill_rows(const Tile *tile, Ints value, void *rows, size_t pitch) {
    int width = tile->width, height = tile->height, whole = width & -LANES;
    for (int y = 0; y < height; y++) {
        uint32_t *to = (uint32_t *)rows + (size_t)(tile->top + y) * pitch + tile->left;
        for (int x = 0; x < whole; x += LANES) ints_store(to + x, value);
        for (int x = whole; x < width; x++) memcpy(to + x, &value, sizeof *to);
    }
}

static void write_depth(Tile *tile) {
    const float *nearness = tile->frame->layered ? tile->seen_nearness : tile->nearness;
    float *depths = tile->floor; // no longer needed
    for (int place = 0; place < TILE_PIXELS; place += LANES) {
        Floats n = floats_load(nearness + place);
        floats_store(depths + place, floats_select(floats_less(floats_of(0), n), lens_depth(&tile->lens, n),
                                                   floats_of(INFINITY)));
    }
    write_rows(tile, depths, tile->frame->picture.depth, (size_t)tile->frame->picture.width);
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
    size_t pitch = picture->pitch ? picture->pitch : (size_t)picture->width;
    if (tile->shows_anything) {
        write_rows(tile, tile->colours, picture->pixels, pitch);
        if (picture->depth) write_depth(tile);
    } else {
        fill_rows(tile, ints_of((int32_t)pixel_from_colour(frame->def->look.background)), picture->pixels,
                  pitch);
        if (picture->depth)
            fill_rows(tile, floats_bits(floats_of(INFINITY)), picture->depth, (size_t)picture->width);
    }
}
