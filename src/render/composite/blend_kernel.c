// Keeping a tile's blended fragments.
#include "render/composite/blend.h"

#include "render/tile/depth_test.h"
#include "render/tile/sites.h"

void KERNEL(blend_begin)(Blender *blender) {
    blender->count = 1;
    blender->triangle_count = 0;
    for (int i = 0; i < TILE_PIXELS / LANES; i++) blender->latest[i] = 0;
    memset(blender->disordered, 0, TILE_PIXELS / LANES);
    for (size_t place = 0; place < TILE_PIXELS; place += LANES)
        veil_store(blender, place, (Veil){light_unhindered(), floats_of(INFINITY)}, true);
}

// Compositing stops at LEAST_TRANSMITTANCE. Closing only well below it leaves room for rounding in another
// order, so that when a pixel is closed makes no difference to its colour.
#define CLOSING_TRANSMITTANCE (LEAST_TRANSMITTANCE / 2)

static __attribute__((noinline)) void close_pixels(const Blender *blender, Tile *tile, size_t place,
                                                   uint32_t lanes) {
    // What ties with the furthest layer may yet lie in front of it.
    Floats furthest = veil_load(blender, place).furthest,
           limit = furthest - 2.0F * tie_margins(&tile->lens, furthest);
    for (int plane = 0; plane < tile->plane_count; plane++) {
        float *nearness = tile->nearness + plane * PLANE_STRIDE + place;
        floats_store_where(nearness, mask_from_bits(lanes), floats_max(limit, floats_load(nearness)));
    }
}

// For the lanes in which a layer covers every sample.
INLINE void dim(Blender *blender, Tile *tile, const Lens *lens, size_t place, Mask whole, Floats nearness,
                Ints pixels, bool composites) {
    Veil veil = veil_load(blender, place);
    if (composites &&
        __builtin_expect(
            mask_any(whole & floats_at_most(veil.furthest, nearness + tie_margins(lens, nearness))), 0))
        blender->disordered[place / LANES] = true;
    light_pass_through(&veil.light, whole, colours_unpack(pixels));
    veil.furthest = floats_select(whole, floats_min(nearness, veil.furthest), veil.furthest);
    veil_store(blender, place, veil, composites);
    uint32_t closed =
        mask_bits(whole & floats_at_most(veil.light.transmittance, floats_of(CLOSING_TRANSMITTANCE)));
    if (closed) close_pixels(blender, tile, place, closed);
}

INLINE void add_layers(Blender *blender, Tile *tile, const Fragments *list, const Pixel *colours,
                       bool multisampled) {
    uint32_t number = (uint32_t)blender->count, triangle_number = (uint32_t)blender->triangle_count;
    const Lens lens = tile->lens;
    uint32_t *words = layer_words(blender, number, multisampled);
    LayerLink *links = blender->links;
    FOR_EACH_LISTED (triangle, list) {
        blender->triangles[triangle_number] =
            (BlendedTriangle){tile_primitive(tile, triangle->id), {triangle->slopes[0], triangle->slopes[1]}};
        float fall = multisampled ? (fabsf(triangle->slopes[0]) + fabsf(triangle->slopes[1])) / 2 : 0;
        for (int first = triangle->begin, end = triangle->end; first < end; first += LANES, number++) {
            unsigned place = (unsigned)fragments_place(list, first);
            Ints samples = sites_samples(ints_load(list->sites + first)), colour = ints_load(colours + first);
            Floats nearness = floats_load(list->nearness + first);
            Mask covered = ints_less(ints_of(0), samples);
            floats_store(words + LAYER_NEARNESS,
                         multisampled ? nearness
                                      : floats_select(covered, nearness, floats_of(NEARNESS_NONE)));
            ints_store(words + LAYER_COLOURS, colour);
            if (multisampled) ints_store(words + LAYER_SAMPLES, samples);
            links[number] = (LayerLink){blender->latest[place / LANES], triangle_number,
                                        list->nearness[first + lowest_bit(mask_bits(covered))]};
            blender->latest[place / LANES] = number;
            words += multisampled ? 3 * LANES : 2 * LANES;
            // A tile's layers outgrow the cache. This is within the vector of them that blend_add() spares.
            __builtin_prefetch(words + LANES * LANES, 1);
            __builtin_prefetch(words + LANES * LANES + LANES, 1);
            dim(blender, tile, &lens, place,
                multisampled ? ints_equal(samples, ints_of(ALL_SAMPLES)) : covered, nearness - fall, colour,
                !multisampled);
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
