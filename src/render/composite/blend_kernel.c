// Keeping a tile's blended fragments.
#include "render/composite/blend.h"

#include "render/tile/depth_test.h"
#include "render/tile/sites.h"

void KERNEL(blend_begin)(Blender *blender) {
    blender->count = 1;
    blender->triangle_count = 0;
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

INLINE void add_layers(Blender *blender, Tile *tile, const Fragments *list, const Pixel *colours,
                       bool multisampled) {
    uint32_t number = (uint32_t)blender->count, triangle_number = (uint32_t)blender->triangle_count;
    FOR_EACH_LISTED (triangle, list) {
        blender->triangles[triangle_number] =
            (BlendedTriangle){tile_primitive(tile, triangle->id), {triangle->slopes[0], triangle->slopes[1]}};
        float fall = multisampled ? (fabsf(triangle->slopes[0]) + fabsf(triangle->slopes[1])) / 2 : 0;
        for (int first = triangle->begin, end = triangle->end; first < end; first += LANES, number++) {
            unsigned place = (unsigned)fragments_place(list, first);
            Ints samples = sites_samples(ints_load(list->sites + first)), colour = ints_load(colours + first);
            Floats nearness = floats_load(list->nearness + first);
            Mask covered = ints_less(ints_of(0), samples);
            uint32_t *words = layer_words(blender, number, multisampled);
            floats_store(words + LAYER_NEARNESS,
                         multisampled ? nearness
                                      : floats_select(covered, nearness, floats_of(NEARNESS_NONE)));
            ints_store(words + LAYER_COLOURS, colour);
            if (multisampled) ints_store(words + LAYER_SAMPLES, samples);
            blender->links[number] = (LayerLink){blender->latest[place / LANES], triangle_number,
                                                 list->nearness[first + lowest_bit(mask_bits(covered))]};
            blender->latest[place / LANES] = number;
            dim(blender, tile, (int)place, multisampled ? ints_equal(samples, ints_of(ALL_SAMPLES)) : covered,
                nearness - fall, colour);
        }
        triangle_number++;
    }
    blender->count = number;
    blender->triangle_count = triangle_number;
}

void KERNEL(blend_add)(Blender *blender, Tile *tile, const Fragments *list, const Pixel *colours) {
    // With a vector to spare, for the sort.
    size_t count = blender->count + (size_t)list->count / LANES + LANES;
    if (count > blender->capacity && !blender_grow(blender, count, LANES)) return;
    if (tile->plane_count > 1)
        add_layers(blender, tile, list, colours, true);
    else
        add_layers(blender, tile, list, colours, false);
}
