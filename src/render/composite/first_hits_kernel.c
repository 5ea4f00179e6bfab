#include "render/composite/first_hits.h"

#include "render/shade/normals.h"

void KERNEL(first_hits_clear)(FirstHits *hits) { memset(hits->nearness, 0, sizeof hits->nearness); }

static void store_normals(FirstHits *hits, int place, Mask where, Vectors normals) {
    floats_store_where(hits->normals[0] + place, where, normals.x);
    floats_store_where(hits->normals[1] + place, where, normals.y);
    floats_store_where(hits->normals[2] + place, where, normals.z);
}

static void add_normals(FirstHits *hits, const Tile *tile, int place, Mask first) {
    for (uint32_t rest = mask_bits(first); rest;) {
        const Slot *slot;
        uint32_t lanes = pixels_take_slot(tile, place, &rest, &slot);
        store_normals(hits, place, mask_from_bits(lanes), KERNEL(normals_of_slot)(tile, place, lanes, slot));
    }
    if (!tile->peel.at_section) return;
    // The shader has brought the inside of a solid forward to the plane.
    Mask capped =
        first & floats_at_most(floats_load(tile->peel.nearness + place), floats_load(tile->nearness + place));
    store_normals(hits, place, capped, vectors_of(tile->frame->section));
}

void KERNEL(first_hits_add)(FirstHits *hits, const Tile *tile, const Pixel *colours) {
    const Frame *frame = tile->frame;
    for (int place = 0; place < TILE_PIXELS; place += LANES) {
        Mask first = ints_less(ints_of(ID_NOTHING), ints_load(tile->ids + place)) &
                     ints_less(ints_of(0), ints_byte(ints_load(colours + place), 3)) &
                     floats_at_most(floats_load(hits->nearness + place), floats_of(0));
        if (!mask_any(first)) continue;
        floats_store_where(hits->nearness + place, first, floats_load(tile->nearness + place));
        if (frame->needs_ranks) ints_store_where(hits->ranks + place, first, pixels_ranks(tile, place));
        if (frame->picture.normals) add_normals(hits, tile, place, first);
    }
}
