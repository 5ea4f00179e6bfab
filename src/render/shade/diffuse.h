// What the automatic and the physical shading share, so that matt surfaces look alike in both.
#pragma once

#include "render/shade/studio.h"
#include "render/shade/surfaces.h"

// For the queue's vector i.
INLINE Floats ambient_share(const Surfaces *surfaces, int i) {
    return surfaces->tile->frame->light_map
               ? floats_load(surfaces->canvas.ambient_share + surfaces->places[i])
               : floats_of(1);
}
INLINE Floats key_share(const Surfaces *surfaces, int i) {
    return surfaces->tile->frame->light_map ? floats_load(surfaces->canvas.key_share + surfaces->places[i])
                                            : floats_of(1);
}

// The light that a white matt surface with this unit normal scatters, given the shares of the surroundings
// and of the key light that reach it. The key light falls off faster than a cosine, which brings out shape.
INLINE Floats diffuse_light(Vectors n, Floats ambient, Floats direct) {
    Floats soft = 0.19F - 0.085F * n.y + 0.14F * floats_positive(vectors_along(n, studio_fill));
    Floats key = floats_positive(vectors_along(n, studio_key));
    return soft * ambient + key * (0.45F + 0.4F * key) * direct;
}
