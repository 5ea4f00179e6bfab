#include "render/composite/layers.h"

#include "render/tile/pixels.h"

// What lets through less than this hides what lies behind it: half a display step.
#define LEAST_TRANSMITTANCE (0.5F / 255)

void KERNEL(layers_clear)(Compositor *compositor) { memset(compositor->sums, 0, sizeof compositor->sums); }

INLINE void add_to(float *sum, Floats amount) { floats_store(sum, floats_load(sum) + amount); }

bool KERNEL(layers_add)(Compositor *compositor, Tile *tile, const Pixel *colours, bool is_first_layer) {
    bool peels = tile->frame->draws->any_translucent;
    Mask any_open = mask_first(0);
    for (int place = 0; place < TILE_PIXELS; place += LANES) {
        Mask covered = ints_less(ints_of(ID_NOTHING), ints_load(tile->ids + place));
        if (peels) floats_store(tile->peel.nearness + place, floats_of(0));
        if (!mask_any(covered)) continue;

        Colours colour = colours_unpack(ints_load(colours + place));
        Floats arriving = is_first_layer ? floats_of(1) : floats_load(compositor->transmittance + place);
        Floats weight = arriving * colour.a, nearness = floats_load(tile->nearness + place);
        add_to(compositor->sums[0] + place, weight * colour.r);
        add_to(compositor->sums[1] + place, weight * colour.g);
        add_to(compositor->sums[2] + place, weight * colour.b);
        add_to(compositor->sums[3] + place, weight);
        if (!peels) continue;
        Mask open = covered & floats_less(floats_of(LEAST_TRANSMITTANCE), arriving - weight);
        floats_store(compositor->transmittance + place, arriving - weight);
        floats_store_where(tile->peel.nearness + place, open, nearness);
        ints_store(tile->peel.ranks + place, pixels_ranks(tile, place));
        any_open |= open;
    }
    return mask_any(any_open);
}

void KERNEL(layers_finish)(const Compositor *compositor, int sample_count, Colour background,
                           Pixel *colours) {
    Ints empty = ints_of((int32_t)pixel_from_colour(background));
    float share = 1.0F / (float)sample_count;
    for (int place = 0; place < TILE_PIXELS; place += LANES) {
        Floats cover = floats_load(compositor->sums[3] + place) * share;
        Floats behind = floats_positive(1.0F - cover) * background.a, alpha = cover + behind;
        Colours premultiplied = {floats_load(compositor->sums[0] + place) * share + behind * background.r,
                                 floats_load(compositor->sums[1] + place) * share + behind * background.g,
                                 floats_load(compositor->sums[2] + place) * share + behind * background.b,
                                 alpha};
        Ints mixed = colours_pack(colours_scale(premultiplied, 1.0F / alpha));
        ints_store(colours + place, ints_select(floats_less(floats_of(0), cover), mixed, empty));
    }
}
