
#include "render/light/light.h"
#include "render/light/light_map.h"
#include "render/tile/vertices.h"

// A vector of the map's pixels.
typedef struct {
    Floats nearness, slopes[2];
    Floats per_gap; // turns a difference in nearness into pixels of distance from the face's plane
    Vectors normal;
} Centre;

INLINE Vectors normals_at(const LightMap *map, size_t at) {
    return normals_unpack(ints_load(map->normals + at));
}

INLINE Centre centre_at(const LightMap *map, const View *view, size_t at) {
    Centre centre = {floats_load(map->nearness + at),
                     {floats_load(map->slopes[0] + at), floats_load(map->slopes[1] + at)},
                     .normal = vectors_scale(normals_at(map, at), floats_of(1.0F / (511 * 511)))};
    Floats per_pixel = floats_of((float)view->scale);
    if (view->projection != PROJECTION_ORTHOGRAPHIC) per_pixel /= centre.nearness;
    centre.per_gap = per_pixel / vectors_length((Vectors){centre.slopes[0] * per_pixel,
                                                          centre.slopes[1] * per_pixel, floats_of(1)});
    return centre;
}

// From 1 for a neighbour in the same plane and with the same normal, to 0 for one on another surface.
INLINE Floats likeness(const Centre *centre, const LightMap *map, size_t at, int across, int down,
                       int stride) {
    Floats expected = centre->nearness + centre->slopes[0] * (float)across + centre->slopes[1] * (float)down;
    Floats gap = floats_abs(floats_load(map->nearness + at) - expected) * centre->per_gap;
    Floats near = floats_clamp(1.5F - gap * (1 / (1 + 0.5F * (float)stride)), 0, 1);
    return near * floats_clamp((vectors_dot(centre->normal, normals_at(map, at)) - 0.7F) * 4.0F, 0, 1);
}

void KERNEL(light_blur_rows)(const LightMap *map, const View *view, int stride, int begin, int end) {
    for (int y = begin; y < end; y++)
        for (int x = 0; x < view->width; x += LANES) {
            size_t at = light_place(map, x, y);
            Mask lit = ints_less(ints_of(0), ints_load(map->normals + at));
            if (!mask_any(lit)) continue;
            Centre centre = centre_at(map, view, at);
            Ints own = ints_load(map->losses + at);
            Floats total = floats_of(4), ambient = floats_from_ints(own & FULL_LOSS) * total,
                   key = floats_from_ints(own >> 16) * total;
            for (int down = -stride; down <= stride; down += stride)
                for (int across = -stride; across <= stride; across += stride) {
                    if (!across && !down) continue;
                    size_t there = light_place(map, x + across, y + down);
                    Floats weight =
                        likeness(&centre, map, there, across, down, stride) * (across && down ? 1.0F : 2.0F);
                    Ints losses = ints_load(map->losses + there);
                    total += weight;
                    ambient += floats_from_ints(losses & FULL_LOSS) * weight;
                    key += floats_from_ints(losses >> 16) * weight;
                }

            ints_store(
                map->spare + at,
                ints_select(lit, ints_round(ambient / total) | ints_round(key / total) << 16, ints_of(0)));
        }
}
