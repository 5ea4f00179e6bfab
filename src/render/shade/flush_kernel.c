// The second half of shading, and what is painted over its result.
#include "render/shade/surfaces.h"
#include "render/tile/cuts.h"

// Unless layers are peeled, the holes were left out when the pixels were found.
static void cut_by_mask(const Surfaces *surfaces, Ints *pixels) {
    if (surfaces->tile->frame->peels)
        KERNEL(surfaces_cut_by_mask)(surfaces, pixels);
    else
        for (int i = 0; i < surfaces->count; i++) pixels[i] = (Ints)((Words)pixels[i] | 0xff000000U);
}

static void darken_edges(const Surfaces *surfaces, Ints *pixels) {
    for (int i = 0; i < surfaces->count; i++)
        pixels[i] =
            ints_select(mask_from_bits(surfaces->on_edge[i]),
                        colours_pack(colours_scale(colours_unpack(pixels[i]), floats_of(0.2F))), pixels[i]);
}

// Beyond the section plane, a ray that first meets the back of a face began inside a solid.
static void fill_section(const Surfaces *surfaces, Ints *pixels) {
    Tile *tile = surfaces->tile;

    for (int i = 0; i < surfaces->count; i++) {
        int place = surfaces->places[i];
        Floats plane = floats_load(tile->peel.nearness + place);
        Mask inside = mask_from_bits(surfaces->lanes[i] & surfaces->from_behind[i]) &
                      floats_less(plane, floats_of(INFINITY));
        if (!mask_any(inside)) continue;
        floats_store_where(tile->nearness + place, inside, plane);
        Floats light = 0.7F + 0.3F * floats_abs(cuts_cross(tile, place).normal.z);
        // Hatched, as in a technical drawing. A tile's sides are multiples of the period.
        Mask hatch = ints_less((pixels_x(place) + pixels_y(place)) & 15, ints_of(2));
        Colours cut =
            colours_scale(colours_of(surfaces->draw->cap), floats_select(hatch, 0.8F * light, light));
        pixels[i] = ints_select(inside, colours_pack(cut), pixels[i]);
    }
}

// Three loops, since in one each vector would wait for its division and then for its colours.
static void look_up_ramp(Surfaces *surfaces) {
    const Pixel *ramp = surfaces->tile->frame->ramps[surfaces->draw->colouring->ramp].colours;
    int32_t steps[QUEUE_LENGTH * LANES];
    int count = surfaces->count;
    for (int i = 0; i < count; i++) {
        Floats position = surfaces->colours[i].r /= surfaces->colours[i].g;
        ints_store(steps + i * LANES, ints_round(floats_floor(floats_clamp(position, 0, RAMP_STEPS - 1))));
    }
    Ints colours[QUEUE_LENGTH];
    for (int i = 0; i < count; i++) colours[i] = ints_gather_listed(ramp, steps + i * LANES);
    for (int i = 0; i < count; i++) {
        Floats position = surfaces->draw->field ? surfaces->colours[i].r : floats_of(0);
        surfaces->colours[i] = colours_unpack(
            ints_select(floats_at_most(position, position), colours[i], ints_of((int32_t)RAMP_MISSING)));
    }
}

static void colour(const Surfaces *surfaces, Ints *pixels) {
    Tile *tile = surfaces->tile;
    const Draw *draw = surfaces->draw;
    if (draw->shading == SHADING_PBR)
        KERNEL(surfaces_light_physically)(surfaces, pixels);
    else
        KERNEL(surfaces_light_simply)(surfaces, pixels);
    if (draw->is_masked) cut_by_mask(surfaces, pixels);
    if (surfaces->needs & NEEDS_MARKS && tile->frame->def->look.style == STYLE_EDGES)
        darken_edges(surfaces, pixels);
    if (surfaces->needs & NEEDS_MARKS && tile->peel.at_section) fill_section(surfaces, pixels);
}

void KERNEL(surfaces_flush)(Surfaces *surfaces) {
    int count = surfaces->count;
    if (count == 0) return;
    Ints pixels[QUEUE_LENGTH];
    if (surfaces->needs & NEEDS_RAMP) look_up_ramp(surfaces);
    colour(surfaces, pixels);
    for (int i = 0; i < count; i++)
        ints_store_where(surfaces->canvas.colours + surfaces->places[i], mask_from_bits(surfaces->lanes[i]),
                         pixels[i]);
    surfaces->count = 0;
}
