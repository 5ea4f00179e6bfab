#include "render/composite/multisample.h"

#include "render/composite/sums.h"
#include "render/tile/sites.h"

INLINE Ints samples_showing(const Ints ids[SAMPLE_COUNT], Ints id) {
    Ints samples = ints_of(0);
    for (int sample = 0; sample < SAMPLE_COUNT; sample++)
        samples |= ints_select(ints_equal(ids[sample], id), ints_of(1 << sample), ints_of(0));
    return samples;
}

// Each round takes one more surface from every pixel that has one.
INLINE int add_fragments(Fragments *fragments, int count, int place, Ints ids[SAMPLE_COUNT], Ints taken) {
    for (;;) {
        Ints id = ints_of(ID_NOTHING);
        for (int sample = 1; sample < SAMPLE_COUNT; sample++) {
            ids[sample] = ints_select(ints_equal(ids[sample], taken), ints_of(ID_NOTHING), ids[sample]);
            id = ints_max(id, ids[sample]);
        }
        Mask found = ints_less(ints_of(ID_NOTHING), id);
        if (!mask_any(found)) return count;
        ints_compress(fragments->ids + count, found, id);
        count += ints_compress(fragments->sites + count, found,
                               (place + lane_numbers()) | samples_showing(ids, id) << SITE_SAMPLES_SHIFT);
        taken = id;
    }
}

INLINE void load_ids(Ints ids[SAMPLE_COUNT], const Tile *tile, int place) {
    for (int sample = 0; sample < SAMPLE_COUNT; sample++)
        ids[sample] = ints_load(tile->ids + sample * PLANE_STRIDE + place);
}

void KERNEL(multisample_group)(SampleGroups *groups, const Tile *tile, Fragments *fragments) {
    int split = 0, mixed = 0, count = 0;
    for (int place = 0; place < TILE_PIXELS; place += LANES) {
        groups->mixed[split] = (uint16_t)place;
        split += tile->is_split[place];
    }
    for (int i = 0; i < split; i++) {
        Ints ids[SAMPLE_COUNT], differences = ints_of(0);
        load_ids(ids, tile, groups->mixed[i]);
        for (int sample = 1; sample < SAMPLE_COUNT; sample++) differences |= ids[sample] ^ ids[0];
        groups->mixed[mixed] = groups->mixed[i];
        mixed += mask_any(ints_less(ints_of(0), differences));
    }
    for (int place = 0; tile->frame->draws->contents & DRAW_BLENDED && place < TILE_PIXELS; place += LANES)
        ints_store(groups->centre_samples + place, ints_of(ALL_SAMPLES));
    groups->mixed_count = mixed;
    for (int i = 0; i < mixed; i++) {
        Ints ids[SAMPLE_COUNT];
        load_ids(ids, tile, groups->mixed[i]);
        ints_store(groups->centre_samples + groups->mixed[i], samples_showing(ids, ids[0]));
        count = add_fragments(fragments, count, groups->mixed[i], ids, ids[0]);
    }
    ints_store(fragments->ids + count, ints_of(ID_NOTHING));
    ints_store(fragments->sites + count, ints_of(mixed ? groups->mixed[0] : 0));
    fragments->count = (count + LANES - 1) / LANES * LANES;

    // Few shadings look at it.
    const Frame *frame = tile->frame;
    if (!frame->light_map && frame->def->look.shading != SHADING_LAMP &&
        frame->def->look.shading != SHADING_SUN)
        return;
    for (int first = 0; first < count; first += LANES) {
        Ints sites = ints_load(fragments->sites + first);
        floats_store(
            fragments->nearness + first,
            floats_gather(tile->nearness, sites_first_sample(sites) * PLANE_STRIDE + sites_place(sites)));
    }
}

INLINE Floats count_samples(Ints samples) {
    Ints pairs = samples - (samples >> 1 & 0x55), nibbles = (pairs & 0x33) + (pairs >> 2 & 0x33);
    return floats_from_ints((nibbles & 15) + (nibbles >> 4) + (samples >> 8));
}

INLINE void add_centres(Compositor *compositor, const Tile *tile, const ShadedSamples *shaded, int place,
                        const Pixel *colours) {
    Ints samples = ints_select(ints_less(ints_of(ID_NOTHING), ints_load(tile->ids + place)),
                               ints_load(shaded->groups->centre_samples + place), ints_of(0));
    Floats weight = shaded->blended ? floats_of(0) : count_samples(samples);
    for (int sample = 0; shaded->blended && sample < SAMPLE_COUNT; sample++)
        weight += floats_select(ints_less(ints_of(0), samples & 1 << sample),
                                floats_load(compositor->transmittance + sample * PLANE_STRIDE + place),
                                floats_of(0));
    Colours sums = shaded->blended ? sums_load(compositor, place) : colours_of((Colour){0});
    sums_store(compositor, place, sums_with(sums, colours_unpack(ints_load(colours + place)), weight));
}

INLINE Floats transmittance_at(const Compositor *compositor, Ints sites) {
    Floats sum = floats_of(0);
    for (int sample = 1; sample < SAMPLE_COUNT; sample++)
        sum += floats_select(
            sites_cover(sites, sample),
            floats_gather(compositor->transmittance + sample * PLANE_STRIDE, sites_place(sites)),
            floats_of(0));
    return sum;
}

static void add_further_surfaces(Compositor *compositor, const ShadedSamples *shaded) {
    const Fragments *fragments = shaded->fragments;
    for (int first = 0; first < fragments->count; first += LANES) {
        Ints sites = ints_load(fragments->sites + first);
        Floats weight =
            shaded->blended ? transmittance_at(compositor, sites) : count_samples(sites_samples(sites));
        Colours colour = colours_scale(colours_unpack(ints_load(shaded->fragment_colours + first)), weight);
        const Floats amounts[4] = {colour.r, colour.g, colour.b, weight};
        for (int lane = 0; lane < LANES; lane++)
            for (int channel = 0; channel < 4; channel++)
                compositor->sums[channel][fragments_place(fragments, first + lane)] +=
                    floats_lane(&amounts[channel], lane);
    }
}

void KERNEL(multisample_resolve)(Compositor *compositor, const Tile *tile, const ShadedSamples *samples,
                                 Pixel *colours) {
    // A pixel that is all one opaque surface has its colour already.
    const SampleGroups *groups = samples->groups;
    int count = samples->blended ? TILE_PIXELS / LANES : groups->mixed_count;
    for (int i = 0; i < count; i++)
        add_centres(compositor, tile, samples, samples->blended ? i * LANES : groups->mixed[i], colours);
    add_further_surfaces(compositor, samples);
    Colour background = tile->frame->background;
    Pixel empty = pixel_from_colour(background);
    for (int i = 0; i < count; i++) {
        int place = samples->blended ? i * LANES : groups->mixed[i];
        ints_store(colours + place,
                   sums_finish(sums_load(compositor, place), SAMPLE_COUNT, background, empty));
    }
}
