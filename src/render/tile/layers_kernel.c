#include "render/tile/layers.h"

#include "render/tile/pixels.h"

// What lets through less than this hides what lies behind it: half a display step.
#define LEAST_TRANSMITTANCE (0.5F / 255)

static void clear(Tile *tile) {
    if (tile->is_clear) return;
    memset(tile->nearness, 0, sizeof tile->nearness);
    memset(tile->ids, 0, sizeof tile->ids);
    tile->is_clear = true;
}

// A ray that leaves the kept side sees only what is nearer than the plane, and one that enters it sees only
// what is further. So the plane is a limit for each pixel, and no engine has to cut geometry.
static void limit_to_section(Tile *tile, bool sets_floor) {
    const float *section = tile->frame->section;
    const Lens *lens = &tile->lens;
    for (int place = 0; place < TILE_PIXELS; place += LANES) {
        Vectors ray = pixels_rays(tile, place);
        Floats start = floats_of(section[3]), rise = vectors_along(ray, section);
        if (lens->orthographic) {
            start += ray.x * section[0] + ray.y * section[1];
            rise = floats_of(section[2]);
        }
        Mask enters = floats_less(rise, floats_of(0));
        Floats depth = floats_select(enters, start, -start) / floats_abs(rise);
        Floats nearness = floats_positive(lens->orthographic ? lens->far - depth : 1.0F / depth);
        nearness = floats_select(floats_less(floats_of(lens->near), depth), nearness, floats_of(INFINITY));
        floats_store(tile->nearness + place, floats_select(enters, floats_of(0), nearness));
        if (!sets_floor) continue;
        floats_store(tile->floor + place, floats_select(enters, nearness, floats_of(INFINITY)));
        ints_store(tile->floor_ranks + place, ints_of(-1));
    }
    tile->is_clear = false;
}

void KERNEL(layers_begin_first)(Tile *tile) {
    clear(tile);
    tile->slot_count = 1;
    tile->has_floor = tile->at_section = tile->frame->has_section;
    if (tile->frame->has_section) limit_to_section(tile, true);
}

void KERNEL(layers_begin_next)(Tile *tile) {
    clear(tile);
    tile->slot_count = 1;
    tile->has_floor = true;
    tile->at_section = tile->is_clear = false;
    if (tile->frame->has_section) limit_to_section(tile, false);
    for (int place = 0; place < TILE_PIXELS; place += LANES)
        floats_store_where(tile->nearness + place,
                           floats_at_most(floats_load(tile->floor + place), floats_of(0)),
                           floats_of(INFINITY));
}

void KERNEL(layers_clear_sums)(Tile *tile) {
    memset(tile->sums, 0, sizeof tile->sums);
    memset(tile->seen_nearness, 0, sizeof tile->seen_nearness);
}

INLINE void add_to(float *sum, Floats amount) { floats_store(sum, floats_load(sum) + amount); }

bool KERNEL(layers_add)(Tile *tile, bool is_first_layer, bool is_centre_sample) {
    bool peels = tile->frame->draws->any_translucent;
    Mask any_open = mask_first(0);
    for (int place = 0; place < TILE_PIXELS; place += LANES) {
        Mask covered = ints_less(ints_of(ID_NOTHING), ints_load(tile->ids + place));
        if (peels) floats_store(tile->floor + place, floats_of(0));
        if (!mask_any(covered)) continue;

        Colours colour = colours_unpack(ints_load(tile->colours + place));
        Floats arriving = is_first_layer ? floats_of(1) : floats_load(tile->transmittance + place);
        Floats weight = arriving * colour.a, nearness = floats_load(tile->nearness + place);
        add_to(tile->sums[0] + place, weight * colour.r);
        add_to(tile->sums[1] + place, weight * colour.g);
        add_to(tile->sums[2] + place, weight * colour.b);
        add_to(tile->sums[3] + place, weight);
        if (is_centre_sample) {
            Mask is_first = floats_less(floats_of(0), weight) & floats_at_most(floats_of(1), arriving);
            floats_store_where(tile->seen_nearness + place, is_first, nearness);
            ints_store_where(tile->seen_ranks + place, is_first, ints_load(tile->ranks + place));
        }
        if (!peels) continue;
        Mask open = covered & floats_less(floats_of(LEAST_TRANSMITTANCE), arriving - weight);
        floats_store(tile->transmittance + place, arriving - weight);
        floats_store_where(tile->floor + place, open, nearness);
        ints_store(tile->floor_ranks + place, ints_load(tile->ranks + place));
        any_open |= open;
    }
    return mask_any(any_open);
}

void KERNEL(layers_finish)(Tile *tile, int sample_count) {
    Colour background = tile->frame->def->look.background;
    Ints empty = ints_of((int32_t)pixel_from_colour(background));
    float share = 1.0F / (float)sample_count;
    for (int place = 0; place < TILE_PIXELS; place += LANES) {
        Floats cover = floats_load(tile->sums[3] + place) * share;
        Floats behind = floats_positive(1.0F - cover) * background.a, alpha = cover + behind;
        Colours premultiplied = {floats_load(tile->sums[0] + place) * share + behind * background.r,
                                 floats_load(tile->sums[1] + place) * share + behind * background.g,
                                 floats_load(tile->sums[2] + place) * share + behind * background.b, alpha};
        Ints mixed = colours_pack(colours_scale(premultiplied, 1.0F / alpha));
        ints_store(tile->colours + place, ints_select(floats_less(floats_of(0), cover), mixed, empty));
    }
}
