#include "render/composite/first_hits.h"

#include "render/shade/normals.h"
#include "render/tile/cuts.h"
#include "render/tile/depth_test.h"
#include "render/tile/sites.h"

void KERNEL(first_hits_clear)(FirstHits *hits) { floats_fill(hits->nearness, TILE_PIXELS, NEARNESS_NONE); }

static void store_normals(FirstHits *hits, int place, Mask where, Vectors normals) {
    floats_store_where(hits->normals[0] + place, where, normals.x);
    floats_store_where(hits->normals[1] + place, where, normals.y);
    floats_store_where(hits->normals[2] + place, where, normals.z);
}

static void add_normals(FirstHits *hits, const Tile *tile, int place, Mask first) {
    for (uint32_t rest = mask_bits(first); rest;) {
        const Slot *slot;
        uint32_t lanes = pixels_take_slot(tile, place, &rest, &slot);
        Hits seen = hits_in_tile(tile, place, lanes);
        store_normals(hits, place, mask_from_bits(lanes), KERNEL(normals_of_slot)(tile, place, slot, &seen));
    }
    if (!tile->peel.at_section) return;
    // The shader has brought the inside of a solid forward to the plane.
    Mask capped =
        first & floats_at_most(floats_load(tile->peel.nearness + place), floats_load(tile->nearness + place));
    store_normals(hits, place, capped, cuts_cross(tile, place).normal);
}

void KERNEL(first_hits_add)(FirstHits *hits, const Tile *tile, const Pixel *colours) {
    const Frame *frame = tile->frame;
    for (int place = 0; place < TILE_PIXELS; place += LANES) {
        Mask first = ints_less(ints_of(ID_NOTHING), ints_load(tile->ids + place)) &
                     ints_less(ints_of(0), ints_byte(ints_load(colours + place), 3)) &
                     floats_at_most(floats_load(hits->nearness + place), floats_of(NEARNESS_NONE));
        if (!mask_any(first)) continue;
        floats_store_where(hits->nearness + place, first, floats_load(tile->nearness + place));
        if (frame->needs_ranks) ints_store_where(hits->ranks + place, first, pixels_ranks(tile, place));
        if (frame->picture.normals) add_normals(hits, tile, place, first);
        for (uint32_t rest = frame->picture.pixels ? 0 : mask_bits(first); rest; rest &= rest - 1)
            hits->primitives[place + lowest_bit(rest)] =
                tile_primitive(tile, tile->ids[place + lowest_bit(rest)]);
    }
}

void KERNEL(first_hits_add_list)(FirstHits *hits, const Tile *tile, const Fragments *list,
                                 const Pixel *colours) {
    const Slot *slot = listed_slot(tile, list);
    FOR_EACH_LISTED (triangle, list)
        for (int first = triangle->begin; first < triangle->end; first += LANES) {
            int place = fragments_place(list, first);
            Hits seen = {ints_of(triangle->id & 255), floats_load(list->nearness + first)};
            // It has passed the depth test, so if it ties with an opaque surface it lies on it.
            Floats reach = seen.nearness + tie_margins(&tile->lens, seen.nearness);
            Mask nearer = sites_cover(ints_load(list->sites + first), 0) &
                          floats_less(floats_load(hits->nearness + place), reach) &
                          ints_less(ints_of(0), ints_byte(ints_load(colours + first), 3));
            floats_store_where(hits->nearness + place, nearer, seen.nearness);
            if (tile->frame->needs_ranks)
                ints_store_where(hits->ranks + place, nearer, ints_of((int32_t)slot->rank));
            for (uint32_t rest = tile->frame->picture.pixels ? 0 : mask_bits(nearer); rest; rest &= rest - 1)
                hits->primitives[place + lowest_bit(rest)] =
                    (Primitive){slot->cluster, slot->rank, (uint32_t)triangle->id & 255};
            if (tile->frame->picture.normals && mask_any(nearer))
                store_normals(hits, place, nearer, KERNEL(normals_of_slot)(tile, place, slot, &seen));
        }
}
