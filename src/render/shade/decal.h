// A base map that lies over the surface's own colour, as an aerial photograph over part of a terrain.
#pragma once

#include "render/shade/surfaces.h"

INLINE Mask decal_reaches(const MaterialMap *map, const TexturePoints *point) {
    Mask inside = mask_first(LANES);
    for (int axis = 0; axis < 2; axis++) {
        const float *row = map->transform[axis];
        Floats from_middle = point->u * row[0] + point->v * row[1] + (row[2] - 0.5F);
        inside &= floats_at_most(floats_abs(from_middle), floats_of(0.5F));
    }
    return inside;
}

// Puts the surface's colour under each of the queue's texels, which then stand for both.
static inline void decal_lay(const Surfaces *surfaces, Ints texels[QUEUE_LENGTH]) {
    const Draw *draw = surfaces->draw;
    const MaterialMap *map = &draw->material->maps[MAP_BASE];
    for (int i = 0; i < surfaces->count; i++) {
        Colours under = colours_of(draw->under_decal), over = colours_unpack(texels[i]);
        if (surfaces->needs & NEEDS_COLOURS) under = colours_multiply(under, surfaces->colours[i]);
        if (draw->decal == DECAL_ONCE)
            over.a = floats_select(decal_reaches(map, &surfaces->points[map->uv_set != 0][i]), over.a,
                                   floats_of(0));
        texels[i] =
            colours_pack((Colours){floats_lerp(under.r, over.r, over.a), floats_lerp(under.g, over.g, over.a),
                                   floats_lerp(under.b, over.b, over.a), floats_of(1)});
    }
}

// Whether the queue's colours are yet to multiply the texels.
INLINE bool surfaces_are_tinted(const Surfaces *surfaces) {
    return surfaces->needs & NEEDS_COLOURS && !surfaces->draw->decal;
}
