// The shadings that work on display values. physical.h has the one that works on light.
#pragma once

#include "render/shade/studio.h"
#include "render/tile/pixels.h"

// Of the points that one patch sees, in view space and of any length.
typedef struct {
    Vectors normal; // interpolated, and on either side
    Vectors face;   // on the side that is seen
    Vectors sight;
} Surface;

// The unit normal on the side that is seen, however the file winds its faces.
INLINE Vectors surface_normal(const Surface *surface) {
    Floats sign = vectors_dot(surface->normal, surface->face);
    return vectors_scale(surface->normal, floats_flip(1.0F / vectors_length(surface->normal), sign));
}

INLINE Floats ambient_share(const Tile *tile, int place) {
    return tile->frame->light_map ? floats_load(tile->ambient_share + place) : floats_of(1);
}
INLINE Floats key_share(const Tile *tile, int place) {
    return tile->frame->light_map ? floats_load(tile->key_share + place) : floats_of(1);
}

// Light adds up linearly, and its square root is close to its display value.
INLINE Colours light_studio(const Tile *tile, int place, const Surface *surface, Colours base) {
    float intensity = tile->frame->def->look.light_intensity;
    Vectors n = surface_normal(surface);
    Floats soft = 0.135F - 0.075F * n.y + 0.2F * floats_positive(vectors_along(n, studio_fill));
    Floats key = floats_positive(vectors_along(n, studio_key)),
           shine = floats_positive(vectors_along(n, studio_highlight));
    for (int i = 0; i < 5; i++) shine = floats_max(shine * shine, floats_of(1e-9F));
    if (tile->frame->light_map) {
        soft *= ambient_share(tile, place);
        key *= key_share(tile, place);
        shine *= key_share(tile, place);
    }
    Floats shade = floats_sqrt((soft + key * (0.35F + 0.45F * key)) * intensity);
    shine *= 0.1F * intensity;
    return (Colours){base.r * shade + shine, base.g * shade + shine, base.b * shade + shine, base.a};
}

INLINE Floats light_head_on(const Tile *tile, Vectors normal) {
    return 0.2F +
           floats_abs(normal.z) / vectors_length(normal) * (0.8F * tile->frame->def->look.light_intensity);
}

// From the eye, in focal distances.
INLINE Floats relative_depth(const Tile *tile, int place) {
    return lens_depth(&tile->lens, floats_load(tile->nearness + place)) *
           (float)(1 / tile->frame->view.focal_distance);
}

INLINE Floats light_lamp(const Tile *tile, int place, const Surface *surface) {
    Floats sight_squared = vectors_dot(surface->sight, surface->sight);
    Floats cosine_per_length = floats_abs(vectors_dot(surface->face, surface->sight)) /
                               (vectors_length(surface->face) * sight_squared);
    Floats light =
        cosine_per_length * tile->frame->def->look.light_intensity / floats_abs(relative_depth(tile, place));
    return floats_clamp(light, 0, 1);
}

INLINE Floats light_sun(const Tile *tile, int place, const Surface *surface) {
    Floats cosine =
        floats_abs(vectors_along(surface->face, tile->frame->sun)) / vectors_length(surface->face);
    Floats depth = relative_depth(tile, place);
    return (0.35F + 0.65F * cosine) * (1.7F * tile->frame->def->look.light_intensity) /
           (1.0F + 0.8F * depth * depth);
}

INLINE Colours light_surface(const Tile *tile, int place, Shading shading, const Surface *surface,
                             Colours base) {
    if (shading == SHADING_AUTO) return light_studio(tile, place, surface, base);
    if (shading == SHADING_UNLIT) return base;
    if (shading == SHADING_NORMALS) {
        // Red to the right, green up and blue towards the eye.
        Vectors n = surface_normal(surface);
        return (Colours){0.5F + 0.5F * n.x, 0.5F - 0.5F * n.y, 0.5F - 0.5F * n.z, base.a};
    }
    Floats light = shading == SHADING_SMOOTH ? light_head_on(tile, surface->normal)
                   : shading == SHADING_FLAT ? light_head_on(tile, surface->face)
                   : shading == SHADING_LAMP ? light_lamp(tile, place, surface)
                                             : light_sun(tile, place, surface);
    // These have no separate lights, so occlusion and shadows darken the whole.
    if (tile->frame->light_map)
        light *= floats_sqrt(ambient_share(tile, place) * (0.45F + 0.55F * key_share(tile, place)));
    return colours_scale(base, light);
}
