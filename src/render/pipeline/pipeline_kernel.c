#include "render/pipeline/pipeline.h"

#include "base/clock.h"
#include "base/memory.h"
#include "render/composite/first_hits.h"
#include "render/composite/layers.h"
#include "render/light/light.h"
#include "render/pipeline/output.h"
#include "render/raster/raster.h"
#include "render/ray/ray.h"
#include "render/shade/shade.h"
#include "render/span/span.h"
#include "render/tile/peel.h"

// In ninths of a pixel: a turned grid of 3 x 3, so no two samples share a row or a column. The centre comes
// first, and gives the depth.
static const int8_t sample_offsets[][2] = {{0, 0}, {3, -1},  {-3, 1}, {1, 3}, {-1, -3},
                                           {4, 2}, {-4, -2}, {2, -4}, {-2, 4}};

// Runs the frame's engine. Returns whether it found anything.
static bool find_visible(Worker *worker) {
    Tile *tile = &worker->tile;
    if (progress_cancelled(tile->frame->def->progress)) return false;
    double start = clock_seconds();
    if (tile->frame->engine == ENGINE_RAY)
        KERNEL(ray_tile)(tile);
    else if (tile->frame->engine == ENGINE_SPAN)
        KERNEL(span_tile)(&worker->spans, tile);
    else
        KERNEL(raster_tile)(tile);
    tile->stats.seconds[FRAME_STEP_VISIBILITY] += clock_seconds() - start;
    return tile->slot_count > 1;
}

static void shade(Worker *worker, Pixel background) {
    if (worker->tile.frame->light_map) KERNEL(light_apply)(&worker->shader, &worker->tile);
    KERNEL(shade_tile)(&worker->shader, &worker->tile, background);
}

static bool draw_single(Worker *worker) {
    Tile *tile = &worker->tile;
    tile_aim(tile, 0, 0);
    KERNEL(peel_begin_first)(tile);
    if (!find_visible(worker)) return false;
    shade(worker, pixel_from_colour(tile->frame->def->look.background));
    return true;
}

static bool draw_layered(Worker *worker) {
    Tile *tile = &worker->tile;
    Pixel *colours = worker->shader.colours;
    const FrameDef *def = tile->frame->def;
    int sample_count = def->anti_aliased ? COUNT_OF(sample_offsets) : 1;
    bool found = false;
    for (int sample = 0; sample < sample_count; sample++) {
        tile_aim(tile, (float)sample_offsets[sample][0] / 9, (float)sample_offsets[sample][1] / 9);
        KERNEL(peel_begin_first)(tile);
        for (int layer = 0; find_visible(worker); layer++) {
            if (!found) {
                KERNEL(layers_clear)(&worker->compositor);
                KERNEL(first_hits_clear)(&worker->hits);
            }
            found = true;
            shade(worker, 0);
            if (sample == 0) KERNEL(first_hits_add)(&worker->hits, tile, colours);
            if (!KERNEL(layers_add)(&worker->compositor, tile, colours, layer == 0)) break;
            KERNEL(peel_begin_next)(tile);
        }
    }
    if (found) KERNEL(layers_finish)(&worker->compositor, sample_count, def->look.background, colours);
    return found;
}

static bool has_draws(const Tile *tile) {
    const DrawList *draws = tile->frame->draws;
    for (size_t word = 0; word < draws->words_per_line; word++)
        if (draw_list_in_tile(draws, tile->column, tile->row, word)) return true;
    return false;
}

void KERNEL(pipeline_draw_tile)(Worker *worker) {
    const Frame *frame = worker->tile.frame;
    worker->shows_anything =
        has_draws(&worker->tile) && (frame->layered ? draw_layered(worker) : draw_single(worker));
    if (frame->picture.pixels) KERNEL(output_tile)(worker);
}

void KERNEL(pipeline_record_tile)(Worker *worker, LightMap *map) {
    Tile *tile = &worker->tile;
    tile_aim(tile, 0, 0);
    KERNEL(peel_begin_first)(tile);
    while (find_visible(worker) && KERNEL(light_record_layer)(map, &worker->shader, tile))
        KERNEL(peel_begin_next)(tile);
}
