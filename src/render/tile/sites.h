// Reading the sites of a vector of fragments.
#pragma once

#include "render/simd/vectors.h"
#include "render/tile/fragments.h"
#include "render/tile/planes.h"

INLINE Ints sites_samples(Ints sites) { return sites >> SITE_SAMPLES_SHIFT; }
INLINE Ints sites_place(Ints sites) { return sites & SITE_PLACE_MASK; }
INLINE Ints sites_x(Ints sites) { return TILE_PLACE_X(sites); }
INLINE Ints sites_y(Ints sites) {
    return (Ints)((Words)sites_place(sites) / TILE_WIDTH & ~3U) | (sites >> 2 & 3);
}
INLINE Mask sites_cover(Ints sites, int sample) {
    return ints_less(ints_of(0), sites & (1 << (SITE_SAMPLES_SHIFT + sample)));
}

// The lowest bit alone is a power of two, and as a float its exponent is its number. 0 if there is none.
INLINE Ints sites_first_sample(Ints sites) {
    Ints samples = sites_samples(sites);
    return ints_max((floats_bits(floats_from_ints(samples & -samples)) >> 23) - 127, ints_of(0));
}

// From the pixel's centre to a sample along an axis, in pixels.
INLINE Floats samples_offset(Ints sample, int axis) {
    return floats_from_ints(ints_pick(sample_offsets[axis], sample)) * (1.0F / SUBPIXELS);
}

// Through each fragment's first sample. A pixel's centre may lie outside the triangle, where its planes can
// give anything. A covered sample does not.
INLINE Vectors sites_rays(const Lens *lens, Ints sites, bool multisampled) {
    Floats x = floats_from_ints(sites_x(sites)), y = floats_from_ints(sites_y(sites));
    if (multisampled) {
        Ints sample = sites_first_sample(sites);
        x += samples_offset(sample, 0);
        y += samples_offset(sample, 1);
    }
    float pixel_size = 1 / lens->scale;
    return (Vectors){(x - lens->centre_x) * pixel_size, (y - lens->centre_y) * pixel_size, floats_of(1)};
}

// For a vector of the rasterizer's lists: where it lies in the tile, and its nearness at a sample.
INLINE int fragments_place(const Fragments *fragments, int first) {
    return fragments->sites[first] & SITE_PLACE_MASK;
}

INLINE Floats listed_nearness(const Fragments *list, const ListedTriangle *triangle, int first, int sample) {
    return floats_load(list->nearness + first) +
           sample_rise(triangle->slopes[0], triangle->slopes[1], sample);
}

INLINE const Slot *listed_slot(const Tile *tile, const Fragments *list) {
    return &tile->slots[list->triangles[0].id >> ID_SLOT_SHIFT];
}

#define FOR_EACH_LISTED(triangle, list)                        \
    for (const ListedTriangle *(triangle) = (list)->triangles; \
         (triangle) < (list)->triangles + (list)->triangle_count; (triangle)++)

// For the steps that take fragments of any kind.
INLINE void list_spell_ids(Fragments *list) {
    FOR_EACH_LISTED (triangle, list)
        for (int first = triangle->begin; first < triangle->end; first += LANES)
            ints_store(list->ids + first, ints_of(triangle->id));
}
