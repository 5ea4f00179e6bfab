// The pixels of a light map as points that receive light. Lengths count in focal distances, so that their
// products fit a float whatever the file's unit is.
#pragma once

#include "render/light/light_map.h"
#include "render/tile/vertices.h"

// In view space.
INLINE Vectors light_points(const LightMap *map, const Frame *frame, Floats x, Floats y, Floats nearness) {
    const View *view = &frame->view;
    float unit = frame->per_focal_distance, per_pixel = (float)(1 / view->scale);
    Floats across = (x + (0.5F - (float)view->centre[0])) * per_pixel,
           down = (y + (0.5F - (float)view->centre[1])) * per_pixel;
    if (view->projection == PROJECTION_ORTHOGRAPHIC)
        return (Vectors){across * unit, down * unit, -nearness * unit};
    Floats depth = unit / nearness;
    if (view->projection == PROJECTION_PERSPECTIVE) return (Vectors){across * depth, down * depth, depth};
    Ints column = ints_round(x), row = ints_round(y);
    Floats level = floats_gather(map->rows[1], row) * depth;
    return (Vectors){floats_gather(map->columns[0], column) * level, floats_gather(map->rows[0], row) * depth,
                     floats_gather(map->columns[1], column) * level};
}

typedef struct {
    Mask lit; // the other lanes hold anything
    Vectors point, normal;
    Floats lift;
    Floats height; // of the picture, at that depth
    // Within the period, each pixel has its own angle, as a cosine and a sine, and its own share from 0 to 1.
    Floats turn[2], jitter;
} LightReceivers;

// For a row of pixels from an x that is a multiple of LANES.  Returns whether any is lit.
INLINE bool light_receivers(LightReceivers *receivers, const LightMap *map, const Frame *frame, int x,
                            int y) {
    // Pixels with close numbers lie far apart (Bayer's order). The angles part a quarter of a turn evenly.
    static const int32_t order[16] = {0, 8, 2, 10, 12, 4, 14, 6, 3, 11, 1, 9, 15, 7, 13, 5};
    static const int32_t sines[16] = {804,   2404,  3981,  5520,  7005,  8423,  9760,  11003,
                                      12140, 13160, 14053, 14811, 15426, 15893, 16207, 16364};
    size_t at = light_place(map, x, y);
    Ints normals = ints_load(map->normals + at);
    receivers->lit = ints_less(ints_of(0), normals) & mask_first(frame->view.width - x);
    if (!mask_any(receivers->lit)) return false;
    Floats nearness = floats_load(map->nearness + at);
    receivers->point =
        light_points(map, frame, floats_from_ints(x + lane_numbers()), floats_of((float)y), nearness);
    receivers->normal = vectors_normalize(normals_unpack(normals));
    receivers->lift = floats_load(map->lifts + at) * frame->per_focal_distance;
    receivers->height =
        floats_of((float)(frame->view.height / frame->view.scale * frame->per_focal_distance));
    if (frame->view.projection != PROJECTION_ORTHOGRAPHIC) receivers->height /= nearness;
    Ints number = ints_pick(order, ((x + lane_numbers()) & 3) + (y & 3) * LIGHT_PERIOD);
    receivers->turn[0] = floats_from_ints(ints_pick(sines, 15 - number)) * 0x1p-14F;
    receivers->turn[1] = floats_from_ints(ints_pick(sines, number)) * 0x1p-14F;
    receivers->jitter = (floats_from_ints(number * 7 & 15) + 0.5F) * (1.0F / 16);
    return true;
}

// A thing blocks all of its light up to a third of the reach away, and then smoothly less.
INLINE Floats light_fading(Floats share_of_reach) {
    Floats left = floats_clamp(1.5F * (1.0F - share_of_reach), 0, 1);
    return left * left * (3.0F - 2.0F * left);
}
