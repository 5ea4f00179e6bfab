// Keeping a tile's blended fragments.
#include "render/composite/blend.h"

#include "render/tile/depth_test.h"
#include "render/tile/sites.h"

void KERNEL(blend_begin)(Blender *blender) {
    blender->count = 1;
    for (int i = 0; i < TILE_PIXELS / LANES; i++) blender->latest[i] = 0;
    floats_fill(blender->transmittance, TILE_PIXELS, 1);
    floats_fill(blender->furthest, TILE_PIXELS, INFINITY);
}

// Compositing stops at LEAST_TRANSMITTANCE. Closing only well below it leaves room for rounding in another
// order, so that when a pixel is closed makes no difference to its colour.
INLINE void dim(Blender *blender, Tile *tile, int place, Mask whole, Floats furthest, Ints colours) {
    Floats before = floats_load(blender->transmittance + place), least = floats_of(LEAST_TRANSMITTANCE / 2);
    Mask open = whole & floats_less(least, before);
    Floats after = floats_select(open, before - before * channel_unpack(colours, 3), before);
    furthest = floats_min(floats_select(open, furthest, floats_of(INFINITY)),
                          floats_load(blender->furthest + place));
    floats_store(blender->transmittance + place, after);
    floats_store(blender->furthest + place, furthest);
    Mask closed = open & floats_at_most(after, least);
    if (!mask_any(closed)) return;
    // What ties with the furthest layer may yet lie in front of it.
    Floats limit = furthest - 2.0F * tie_margins(&tile->lens, furthest);
    for (int plane = 0; plane < tile->plane_count; plane++) {
        float *nearness = tile->nearness + plane * PLANE_STRIDE + place;
        floats_store_where(nearness, closed, floats_max(limit, floats_load(nearness)));
    }
}

void KERNEL(blend_add)(Blender *blender, Tile *tile, const Fragments *list, const Pixel *colours) {
    // With a vector to spare, for the sort.
    if (!blender_reserve(blender, blender->count + (size_t)list->count / LANES + LANES, sizeof(Layer),
                         sizeof(Coverage)))
        return;
    bool multisampled = tile->plane_count > 1;
    uint32_t number = (uint32_t)blender->count;
    for (int first = 0; first < list->count; first += LANES, number++) {
        int place = fragments_place(list, first);
        Ints samples = sites_samples(ints_load(list->sites + first)), colour = ints_load(colours + first);
        Floats nearness = floats_load(list->nearness + first), furthest = nearness;
        Mask whole = ints_equal(samples, ints_of(multisampled ? ALL_SAMPLES : 1));
        Coverage *coverage = (Coverage *)blender->coverages + number;
        coverage->primitive = tile_primitive(tile, list->ids[first]);
        if (multisampled) {
            coverage->samples = samples;
            for (int axis = 0; axis < 2; axis++) coverage->slopes[axis] = list->slopes[axis][first];
            furthest -= (fabsf(coverage->slopes[0]) + fabsf(coverage->slopes[1])) / 2;
        } else {
            nearness = floats_select(whole, nearness, floats_of(NEARNESS_NONE));
        }
        ((Layer *)blender->layers)[number] = (Layer){nearness, colour};
        blender->earlier[number] = blender->latest[place / LANES];
        blender->latest[place / LANES] = number;
        dim(blender, tile, place, whole, furthest, colour);
    }
    blender->count = number;
}
