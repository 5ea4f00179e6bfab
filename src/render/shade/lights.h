// The shadings that work on display values. physical.h has the one that works on light.
#pragma once

#include "render/shade/diffuse.h"

// A display value is the base colour times `shade`, plus `shine` steps out of 255.
typedef struct {
    Floats shade, shine;
} Lit;

// For a unit normal. Light adds up linearly, and its square root is close to its display value.
INLINE Lit light_studio(Vectors n, float intensity, Floats ambient, Floats direct) {
    // The least value keeps its 32nd power clear of the slow, denormal floats.
    Floats shine = floats_max(vectors_along(n, studio_highlight), floats_of(0.125F));
    for (int i = 0; i < 5; i++) shine *= shine;
    return (Lit){floats_sqrt(diffuse_light(n, ambient, direct) * intensity),
                 shine * direct * (26 * intensity)};
}

INLINE Floats light_head_on(Vectors normal, float intensity) {
    return 0.2F + floats_abs(normal.z) / vectors_length(normal) * (0.8F * intensity);
}

// From the eye, in focal distances.
INLINE Floats relative_depth(const Surfaces *surfaces, int place) {
    const Tile *tile = surfaces->tile;
    return lens_depth(&tile->lens, floats_load(surfaces->canvas.nearness + place)) *
           tile->frame->per_focal_distance;
}

INLINE Floats light_lamp(const Surfaces *surfaces, int place, Vectors normal, float intensity) {
    Vectors sight = surfaces_sight(surfaces, place);
    Floats cosine_per_length =
        floats_abs(vectors_dot(normal, sight)) / (vectors_length(normal) * vectors_dot(sight, sight));
    return floats_clamp(cosine_per_length * intensity / floats_abs(relative_depth(surfaces, place)), 0, 1);
}

INLINE Floats light_sun(const Surfaces *surfaces, int place, Vectors normal, float intensity) {
    Floats cosine = floats_abs(vectors_along(normal, surfaces->tile->frame->sun)) / vectors_length(normal);
    Floats depth = relative_depth(surfaces, place);
    return (0.35F + 0.65F * cosine) * (1.7F * intensity) / (1.0F + 0.8F * depth * depth);
}
