// Where each pixel's ray enters and leaves what the section, the slab and the clip box keep. That region is
// convex, so the planes are only limits on a pixel's nearness, and no engine has to cut geometry.
#pragma once

#include "render/tile/pixels.h"

typedef struct {
    Floats entry;   // as a nearness; infinite if the ray starts within
    Floats exit;    // NEARNESS_NONE if it never leaves, and infinite if it sees nothing
    Vectors normal; // of the plane that it enters by
} Crossing;

INLINE Floats nearness_of_limit(const Lens *lens, Floats depth) {
    Floats nearness = floats_max(lens->orthographic ? -depth : 1.0F / depth, floats_of(NEARNESS_NONE));
    return floats_select(floats_less(floats_of(lens->near), depth), nearness, floats_of(INFINITY));
}

INLINE Crossing cuts_cross(const Tile *tile, int place) {
    const Frame *frame = tile->frame;
    Vectors ray = pixels_rays(tile, place), normal = vectors_of(frame->cuts_in_view[0]);
    Floats entry = floats_of(-INFINITY), exit = floats_of(INFINITY);
    for (int i = 0; i < frame->cut_count; i++) {
        const float *cut = frame->cuts_in_view[i];
        Floats start = floats_of(cut[3]), rise = vectors_along(ray, cut);
        if (tile->lens.orthographic) {
            start += ray.x * cut[0] + ray.y * cut[1];
            rise = floats_of(cut[2]);
        }
        Mask enters = floats_less(rise, floats_of(0));
        Floats depth = floats_select(enters, start, -start) / floats_abs(rise);
        Mask is_later = enters & floats_less(entry, depth);
        entry = floats_select(is_later, depth, entry);
        normal = (Vectors){floats_select(is_later, floats_of(cut[0]), normal.x),
                           floats_select(is_later, floats_of(cut[1]), normal.y),
                           floats_select(is_later, floats_of(cut[2]), normal.z)};
        exit = floats_select(mask_without(floats_less(depth, exit), enters), depth, exit);
    }
    Floats limit = floats_select(floats_less(exit, floats_of(INFINITY)), nearness_of_limit(&tile->lens, exit),
                                 floats_of(NEARNESS_NONE));
    return (Crossing){nearness_of_limit(&tile->lens, entry),
                      floats_select(floats_less(exit, entry), floats_of(INFINITY), limit), normal};
}
