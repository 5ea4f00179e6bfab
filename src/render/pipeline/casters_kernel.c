#include "render/composite/masks.h"
#include "render/light/light.h"
#include "render/pipeline/pipeline.h"
#include "render/raster/raster.h"
#include "render/shade/shade.h"
#include "render/tile/peel.h"
#include "render/tile/sites.h"
#include "render/walk/walk.h"

// Glass blocks as many of its texels as it is opaque. Each triangle has other ones, so that panes add up.
static void plot_glass(void *context) {
    Worker *worker = context;
    Tile *tile = &worker->tile;
    Fragments *list = &worker->list;
    KERNEL(shade_list)(&worker->shader, tile, list);
    FOR_EACH_LISTED (triangle, list) {
        Primitive primitive = tile_primitive(tile, triangle->id);
        uint32_t seed = primitive.rank * 101 + primitive.index * 53;
        for (int first = triangle->begin; first < triangle->end; first += LANES) {
            int place = fragments_place(list, first);
            Ints dither = (pixels_x(place) * 193 + pixels_y(place) * 146 + (int32_t)(seed & 255)) & 255;
            Floats nearness = floats_load(list->nearness + first);
            Mask blocks =
                ints_less(ints_of(0), sites_samples(ints_load(list->sites + first))) &
                ints_less(dither, ints_byte(ints_load(worker->shader.fragment_colours + first), 3)) &
                floats_less(floats_load(tile->nearness + place), nearness);
            floats_store_where(tile->nearness + place, blocks, nearness);
            ints_store_where(tile->ids + place, blocks, ints_of(triangle->id));
        }
    }
}

static void list_glass(Tile *tile, uint32_t rank, const Cluster *cluster, void *context) {
    KERNEL(raster_list)
    (tile, rank, cluster, &(FragmentSink){&((Worker *)context)->list, plot_glass, context});
}

void KERNEL(pipeline_shadow_tile)(Worker *worker, const ShadowMap *map) {
    Tile *tile = &worker->tile;
    tile_aim(tile, 0, 1);
    KERNEL(peel_begin_first)(tile);
    // The slab's top is the near plane, and its floor hides all that lies below.
    Floats lowest = floats_of((map->bottom - map->slab[1]) / map->frame->per_focal_distance);
    for (int place = 0; place < TILE_PIXELS; place += LANES)
        floats_store(tile->nearness + place, floats_max(floats_load(tile->nearness + place), lowest));
    tile->is_clear = false;
    KERNEL(raster_tile)(tile);
    KERNEL(masks_draw)(tile, &worker->shader, &worker->list, &worker->edges);
    KERNEL(walk_tile)(tile, DRAW_BLENDED, list_glass, worker);
    KERNEL(shadow_store_tile)(map, tile);
}
