#include "render/tile/peel.h"

#include "render/tile/cuts.h"

static void clear(Tile *tile) {
    if (tile->plane_count > 1) {
        floats_fill(tile->furthest, TILE_PIXELS, NEARNESS_NONE);
        memset(tile->is_split, 0, sizeof tile->is_split);
        floats_fill(tile->whole_slopes, 2 * TILE_PIXELS / LANES, 0);
    }
    if (tile->is_clear) return;
    floats_fill(tile->nearness, TILE_PIXELS, NEARNESS_NONE);
    memset(tile->ids, 0, TILE_PIXELS * sizeof *tile->ids);
    tile->is_clear = true;
}

static void limit_to_section(Tile *tile, bool sets_peel) {
    for (int place = 0; place < TILE_PIXELS; place += LANES) {
        Crossing crossing = cuts_cross(tile, place);
        Mask goes_on = floats_less(floats_max(crossing.entry, crossing.exit), floats_of(INFINITY));
        floats_store(tile->nearness + place,
                     sets_peel ? floats_select(goes_on, floats_of(NEARNESS_NONE), crossing.exit)
                               : crossing.exit);
        if (!sets_peel) continue;
        floats_store(tile->peel.nearness + place, crossing.entry);
        ints_store(tile->peel.ranks + place, ints_of(-1));
    }
    tile->is_clear = false;
}

void KERNEL(peel_drop_beyond)(Tile *tile, Pixel *colours, Pixel background) {
    if (!tile->peel.at_section || tile->frame->cut_count < 2) return;
    for (int place = 0; place < TILE_PIXELS; place += LANES) {
        Mask beyond = floats_less(floats_load(tile->nearness + place), cuts_cross(tile, place).exit);
        floats_store_where(tile->nearness + place, beyond, floats_of(NEARNESS_NONE));
        ints_store_where(tile->ids + place, beyond, ints_of(ID_NOTHING));
        ints_store_where(colours + place, beyond, ints_of((int32_t)background));
    }
}

void KERNEL(peel_begin_first)(Tile *tile) {
    clear(tile);
    tile->slot_count = 1;
    tile->peel.active = tile->peel.at_section = tile->frame->has_section;
    if (tile->frame->has_section) limit_to_section(tile, true);
}

void KERNEL(peel_begin_next)(Tile *tile) {
    clear(tile);
    tile->slot_count = 1;
    tile->peel.active = true;
    tile->peel.at_section = false;
    tile->is_clear = false;
    if (tile->frame->has_section) limit_to_section(tile, false);
    for (int place = 0; place < TILE_PIXELS; place += LANES)
        floats_store_where(tile->nearness + place,
                           floats_at_most(floats_load(tile->peel.nearness + place), floats_of(NEARNESS_NONE)),
                           floats_of(INFINITY));
}
