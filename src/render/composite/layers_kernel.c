#include "render/composite/layers.h"

#include "render/composite/sums.h"

void KERNEL(layers_clear)(Compositor *compositor) { memset(compositor->sums, 0, sizeof compositor->sums); }

bool KERNEL(layers_add)(Compositor *compositor, Tile *tile, const Pixel *colours, bool is_first_layer) {
    bool peels = tile->frame->peels;
    Mask any_open = mask_first(0);
    for (int place = 0; place < TILE_PIXELS; place += LANES) {
        Mask covered = ints_less(ints_of(ID_NOTHING), ints_load(tile->ids + place));
        if (peels) floats_store(tile->peel.nearness + place, floats_of(NEARNESS_NONE));
        if (!mask_any(covered)) continue;

        Colours colour = colours_unpack(ints_load(colours + place));
        Floats arriving = is_first_layer ? floats_of(1) : floats_load(compositor->transmittance + place);
        Floats weight = arriving * colour.a;
        sums_store(compositor, place, sums_with(sums_load(compositor, place), colour, weight));
        if (!peels) continue;
        Mask open = covered & floats_less(floats_of(LEAST_TRANSMITTANCE), arriving - weight);
        floats_store(compositor->transmittance + place, arriving - weight);
        floats_store_where(tile->peel.nearness + place, open, floats_load(tile->nearness + place));
        ints_store(tile->peel.ranks + place, pixels_ranks(tile, place));
        any_open |= open;
    }
    return mask_any(any_open);
}

void KERNEL(layers_finish)(const Compositor *compositor, int sample_count, Colour background,
                           Pixel *colours) {
    Pixel empty = pixel_from_colour(background);
    for (int place = 0; place < TILE_PIXELS; place += LANES)
        ints_store(colours + place,
                   sums_finish(sums_load(compositor, place), sample_count, background, empty));
}
