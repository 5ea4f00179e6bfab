#include "render/pipeline/pipeline.h"

#include "base/clock.h"
#include "render/composite/backdrop.h"
#include "render/composite/blend.h"
#include "render/composite/first_hits.h"
#include "render/composite/layers.h"
#include "render/composite/masks.h"
#include "render/composite/multisample.h"
#include "render/light/light.h"
#include "render/pipeline/output.h"
#include "render/raster/raster.h"
#include "render/ray/ray.h"
#include "render/shade/eye_dome.h"
#include "render/shade/shade.h"
#include "render/span/span.h"
#include "render/tile/peel.h"
#include "render/tile/sites.h"
#include "render/walk/walk.h"

// Fills the visibility buffer with the opaque and the masked surfaces, or in a frame that peels with the next
// layer. Returns whether it found anything.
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
    if (!tile->frame->peels) KERNEL(masks_draw)(tile, &worker->shader, &worker->list, &worker->edges);
    tile->stats.seconds[FRAME_STEP_VISIBILITY] += clock_seconds() - start;
    return tile->slot_count > 1;
}

static void shade(Worker *worker, Pixel background) {
    Tile *tile = &worker->tile;
    if (tile->frame->light_map) KERNEL(light_apply)(&worker->shader, tile);
    KERNEL(shade_tile)(&worker->shader, tile, background);
    KERNEL(peel_drop_beyond)(tile, worker->shader.colours, background);
    bool is_first = tile->sample == 0 && (!tile->peel.active || tile->peel.at_section);
    if (tile->has_discs && tile->frame->disc_widths && is_first)
        KERNEL(eye_dome_note_discs)(&worker->shader, tile);
    if (tile->frame->needs_hits && tile->sample == 0)
        KERNEL(first_hits_add)(&worker->hits, tile, worker->shader.colours);
}

static void keep_blended(void *context) {
    Worker *worker = context;
    Tile *tile = &worker->tile;
    Shader *shader = &worker->shader;
    if (tile->frame->light_map) {
        list_spell_ids(&worker->list);
        KERNEL(light_apply_to_fragments)(shader, tile, &worker->list);
    }
    KERNEL(shade_list)(shader, tile, &worker->list);
    if (tile->frame->needs_hits && tile->sample == 0)
        KERNEL(first_hits_add_list)(&worker->hits, tile, &worker->list, shader->fragment_colours);
    KERNEL(blend_add)(&worker->blender, tile, &worker->list, shader->fragment_colours);
}

static void list_blended(Tile *tile, uint32_t rank, const Cluster *cluster, void *context) {
    Worker *worker = context;
    KERNEL(raster_list)(tile, rank, cluster, &(FragmentSink){&worker->list, keep_blended, worker});
}

static bool blends(const Frame *frame) { return !frame->peels && frame->draws->contents & DRAW_BLENDED; }

// Returns whether there was any such surface in front of the opaque ones.
static bool find_blended(Worker *worker) {
    if (!blends(worker->tile.frame)) return false;
    KERNEL(blend_begin)(&worker->blender);
    KERNEL(walk_tile)(&worker->tile, DRAW_BLENDED, list_blended, worker);
    return worker->blender.count > 1;
}

// With one layer, the shader's colours are the picture's.
static bool draw_opaque(Worker *worker) {
    Tile *tile = &worker->tile;
    tile_aim(tile, 0, 1);
    KERNEL(peel_begin_first)(tile);
    if (!find_visible(worker)) return false;
    shade(worker, pixel_from_colour(tile->frame->background));
    return true;
}

static bool draw_multisampled(Worker *worker) {
    Tile *tile = &worker->tile;
    Shader *shader = &worker->shader;
    tile_aim(tile, 0, SAMPLE_COUNT);
    KERNEL(peel_begin_first)(tile);
    if (!find_visible(worker) && !blends(tile->frame)) return false;
    shade(worker, pixel_from_colour(tile->frame->background));
    KERNEL(multisample_group)(&worker->groups, tile, &worker->edges);
    if (tile->frame->light_map) KERNEL(light_apply_to_fragments)(shader, tile, &worker->edges);
    KERNEL(shade_fragments)(shader, tile, &worker->edges);

    ShadedSamples samples = {&worker->groups, &worker->edges, shader->fragment_colours, false};
    if (blends(tile->frame)) {
        // Shading the glass takes the shader's buffer.
        samples.fragment_colours = memcpy(worker->edge_colours, shader->fragment_colours,
                                          (size_t)worker->edges.count * sizeof(Pixel));
        samples.blended = find_blended(worker);
    }
    if (samples.blended) {
        KERNEL(layers_clear)(&worker->compositor);
        KERNEL(blend_resolve)(&worker->blender, tile, &worker->compositor);
    }
    KERNEL(multisample_resolve)(&worker->compositor, tile, &samples, shader->colours);
    return true;
}

// Adds what one sample sees to the sums.
static void add_sample(Worker *worker, int sample) {
    Tile *tile = &worker->tile;
    const Pixel *colours = worker->shader.colours;
    tile_aim(tile, sample, 1);
    KERNEL(peel_begin_first)(tile);
    if (tile->frame->peels) {
        for (bool is_first = true; find_visible(worker); is_first = false) {
            shade(worker, 0);
            if (!KERNEL(layers_add)(&worker->compositor, tile, colours, is_first)) break;
            KERNEL(peel_begin_next)(tile);
        }
        return;
    }
    bool opaque = find_visible(worker);
    if (opaque) shade(worker, 0);
    bool blended = find_blended(worker);
    if (blended) KERNEL(blend_resolve)(&worker->blender, tile, &worker->compositor);
    if (opaque) KERNEL(layers_add)(&worker->compositor, tile, colours, !blended);
}

static void draw_sample_by_sample(Worker *worker) {
    const Frame *frame = worker->tile.frame;
    int sample_count = frame->sampling == SAMPLING_SUPER ? SAMPLE_COUNT : 1;
    KERNEL(layers_clear)(&worker->compositor);
    for (int sample = 0; sample < sample_count; sample++) add_sample(worker, sample);
    KERNEL(layers_finish)
    (&worker->compositor, sample_count, frame->background, worker->shader.colours);
}

// Returns false if the tile is certainly empty.
static bool draw(Worker *worker) {
    const Frame *frame = worker->tile.frame;
    if (frame->needs_hits) KERNEL(first_hits_clear)(&worker->hits);
    if (frame->sampling == SAMPLING_MULTI) return draw_multisampled(worker);
    if (frame->has_one_layer) return draw_opaque(worker);
    draw_sample_by_sample(worker);
    return true;
}

static bool has_draws(const Tile *tile) {
    const DrawList *draws = tile->frame->draws;
    for (size_t word = 0; word < draws->words_per_line; word++)
        if (draw_list_in_tile(draws, tile->column, tile->row, word)) return true;
    return false;
}

static void add_backdrop(Worker *worker) {
    if (!worker->shows_anything) memset(worker->shader.colours, 0, sizeof worker->shader.colours);
    if (!worker->shows_anything || worker->tile.sample != 0) tile_aim(&worker->tile, 0, 1);
    KERNEL(backdrop_add)(&worker->tile, worker->shader.colours);
}

void KERNEL(pipeline_draw_tile)(Worker *worker) {
    const Frame *frame = worker->tile.frame;
    worker->tile.has_discs = false;
    worker->shows_anything = has_draws(&worker->tile) && draw(worker);
    if (frame->picture.pixels && frame->has_backdrop) add_backdrop(worker);
    if (frame->picture.pixels) KERNEL(output_tile)(worker);
}

void KERNEL(pipeline_record_tile)(Worker *worker, LightMap *map) {
    Tile *tile = &worker->tile;
    tile_aim(tile, 0, 1);
    KERNEL(peel_begin_first)(tile);
    KERNEL(light_clear_tile)(map, tile);
    while (find_visible(worker) && KERNEL(light_record_layer)(map, &worker->shader, tile))
        KERNEL(peel_begin_next)(tile);
}

void KERNEL(pipeline_outline_tile)(Worker *worker, const OutlineMap *map, int sample) {
    Tile *tile = &worker->tile;
    if (!has_draws(tile)) return;
    tile_aim(tile, sample, 1);
    KERNEL(peel_begin_first)(tile);
    if (find_visible(worker) && tile->peel.at_section) {
        KERNEL(shade_tile)(&worker->shader, tile, 0);
        KERNEL(peel_drop_beyond)(tile, worker->shader.colours, 0);
    }
    KERNEL(outline_note_tile)(map, tile);
}
