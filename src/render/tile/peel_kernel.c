#include "render/tile/peel.h"

#include "render/tile/pixels.h"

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

// A ray that leaves the kept side sees only what is nearer than the plane, and one that enters it sees only
// what is further. So the plane is a limit for each pixel, and no engine has to cut geometry.
static void limit_to_section(Tile *tile, bool sets_peel) {
    const float *section = tile->frame->section;
    const Lens *lens = &tile->lens;
    for (int place = 0; place < TILE_PIXELS; place += LANES) {
        Vectors ray = pixels_rays(tile, place);
        Floats start = floats_of(section[3]), rise = vectors_along(ray, section);
        if (lens->orthographic) {
            start += ray.x * section[0] + ray.y * section[1];
            rise = floats_of(section[2]);
        }
        Mask enters = floats_less(rise, floats_of(0));
        Floats depth = floats_select(enters, start, -start) / floats_abs(rise);
        Floats nearness = floats_max(lens->orthographic ? -depth : 1.0F / depth, floats_of(NEARNESS_NONE));
        nearness = floats_select(floats_less(floats_of(lens->near), depth), nearness, floats_of(INFINITY));
        floats_store(tile->nearness + place, floats_select(enters, floats_of(NEARNESS_NONE), nearness));
        if (!sets_peel) continue;
        floats_store(tile->peel.nearness + place, floats_select(enters, nearness, floats_of(INFINITY)));
        ints_store(tile->peel.ranks + place, ints_of(-1));
    }
    tile->is_clear = false;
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
