// Which samples of a masked surface are solid.
//
// Seen from close by, a mask is cut where its alpha passes the material's cutoff. From afar that would lose
// whatever is thinner than a pixel, such as the wires of a fence. So the smaller mip levels hold the share of
// their texels that is solid (see texture_make_mask()), and just that share of the samples is kept.
#include "render/shade/shade.h"
#include "render/shade/surfaces.h"
#include "render/tile/sites.h"

// From 0 to 255, and evenly spread among neighbouring pixels: Roberts's R2 sequence, whose steps are 2^32
// over the plastic number and its square. Each triangle starts elsewhere, or surfaces behind one another
// would all have their gaps in the same samples.
INLINE Ints dither(const Surfaces *surfaces, int place) {
    const Tile *tile = surfaces->tile;
    const Canvas *canvas = &surfaces->canvas;
    Ints sites = canvas->sites ? ints_load(canvas->sites + place) : place + lane_numbers();
    Words x = (Words)(sites_x(sites) + tile->left), y = (Words)(sites_y(sites) + tile->top);
    Words start =
        (Words)(ints_load(canvas->ids + place) & 255) * 0x9e3779b9U +
        (surfaces->draw->instance * 0x6a09e667U + (uint32_t)tile->sample * (UINT32_MAX / SAMPLE_COUNT));
    return (Ints)((x * 0xc13fa9a9U + y * 0x91e10da6U + start) >> 24);
}

// For a share from 0 to 255.
INLINE Ints samples_for_share(Ints share, Ints noise, bool multisampled) {
    share += share >> 7; // now out of 256
    if (!multisampled) return ints_select(ints_less(noise, share), ints_of(ALL_SAMPLES), ints_of(0));
    // So many in a row, around a ring of the nine, from a start that the noise's lower bits choose.
    Ints count = (share * SAMPLE_COUNT + noise) >> 8, turn = (noise & 31) * SAMPLE_COUNT >> 5;
    Ints row = ((ints_of(1) << count) - 1) << turn;
    return (row | row >> SAMPLE_COUNT) & ALL_SAMPLES;
}

void KERNEL(surfaces_mask)(const Surfaces *surfaces, Ints kept[QUEUE_LENGTH]) {
    const Draw *draw = surfaces->draw;
    const Tile *tile = surfaces->tile;
    const MaterialMap *map = &draw->material->maps[MAP_BASE];
    bool textured = draw_uses_map(draw, MAP_BASE), multisampled = tile->plane_count > 1;
    bool has_levels = textured && draw->material->alpha_cutoff > 0 &&
                      tile->frame->snapshot->textures[map->texture].level_count > 1;
    MapTexels sampled;
    if (textured) KERNEL(surfaces_sample)(surfaces, 1 << MAP_BASE, sampled);
    Floats cutoff = floats_of(draw->material->alpha_cutoff * 255);
    for (int i = 0; i < surfaces->count; i++) {
        Ints texel = textured ? ints_byte(sampled[MAP_BASE][i], 3) : ints_of(255);
        Floats factor = floats_of(draw->base.a);
        if (draw->vertex_colours) factor *= surfaces->colours[i].a;
        kept[i] = ints_select(floats_less(floats_from_ints(texel) * factor, cutoff), ints_of(0),
                              ints_of(ALL_SAMPLES));
        if (multisampled) {
            Mask at_edge = draw->vertex_colours
                               ? mask_first(LANES)
                               : ints_less(ints_of(0), texel) & ints_less(texel, ints_of(255));
            kept[i] |= ints_select(at_edge, ints_of(MASK_AT_EDGE), ints_of(0));
        }
        if (!has_levels) continue;
        Mask minified =
            floats_at_most(floats_of(2), surfaces->points[map->uv_set != 0][i].span * span_bias(tile)) &
            floats_at_most(cutoff, factor * 255.0F);
        if (mask_any(minified))
            kept[i] = ints_select(
                minified, samples_for_share(texel, dither(surfaces, surfaces->places[i]), multisampled),
                kept[i]);
    }
}
