// glTF's metallic-roughness model in a photographer's studio: three soft boxes, a bright ceiling and a dark
// floor. The studio is a formula, so rough surfaces need no blurred copies of an image.
#pragma once

#include "render/shade/diffuse.h"
#include "render/shade/tone.h"

// Colours are linear, with red, green and blue in x, y and z.
typedef struct {
    Vectors albedo;
    Floats metallic, roughness;
    Vectors normal, sight; // unit vectors
    Floats ambient_share, key_share;
} PbrInputs;

// The light that a white matt surface facing each soft box reflects.
#define KEY_POWER 0.8F
#define FILL_POWER 0.17F
#define RIM_POWER 0.34F

// The tone curve takes a little from every colour, and so does the surface's reflection.
#define MATT_GAIN 1.15F

// A soft box as a mirror ray sees it: a lobe that widens with roughness while its total stays the same.
INLINE Floats soft_box(Vectors mirrored, const float direction[3], float size, Floats blur) {
    Floats width = blur + size * size, falloff = width + 1.0F - vectors_along(mirrored, direction);
    return width * (0.5F + 0.25F * width) / (falloff * falloff);
}

// From the floor, where `up` is -1, to the ceiling.
INLINE Floats surroundings(Floats up) { return 0.3F + 0.19F * up; }

// The cosine of the angle at which the surface is seen.
INLINE Floats facing_of(const PbrInputs *pbr) {
    return floats_clamp(-vectors_dot(pbr->normal, pbr->sight), 0, 0.999F);
}

// A rough surface reflects from nearer its normal than a mirror would.
INLINE Vectors mirror_direction(const PbrInputs *pbr) {
    Vectors mirrored = vectors_add_scaled(pbr->sight, pbr->normal, 2.0F * facing_of(pbr));
    return vectors_normalize(
        vectors_add_scaled(mirrored, vectors_sub(pbr->normal, mirrored), pbr->roughness * pbr->roughness));
}

INLINE Floats reflected_light(const PbrInputs *pbr, Vectors mirrored) {
    Floats alpha = pbr->roughness * pbr->roughness, blur = 2.0F * alpha * alpha;
    Floats up = -mirrored.y, horizon = up / (floats_abs(up) + 0.04F + 2.0F * alpha);
    Floats soft = surroundings(0.55F * horizon + 0.6F * up) +
                  FILL_POWER * soft_box(mirrored, studio_fill, 0.26F, blur) +
                  RIM_POWER * soft_box(mirrored, studio_rim, 0.2F, blur);
    return soft * pbr->ambient_share +
           KEY_POWER * soft_box(mirrored, studio_key, 0.16F, blur) * pbr->key_share;
}

// Schlick's approximation says how much is reflected; what is not, a non-metal scatters.
INLINE Floats light_channel(const PbrInputs *pbr, Floats albedo, Floats grazing, Floats reflected,
                            Floats scattered) {
    Floats head_on = floats_lerp(floats_of(0.04F), albedo, pbr->metallic);
    Floats mirrored = floats_lerp(head_on, floats_max(1.0F - pbr->roughness, head_on), grazing);
    return mirrored * reflected + (1.0F - mirrored) * albedo * scattered;
}

// From the light that a mirror and that a white matt surface would send to the eye.
INLINE Vectors leaving_light(const PbrInputs *pbr, Vectors reflected, Vectors scattered) {
    Floats away = 1.0F - facing_of(pbr), grazing = away * away * (away * away) * away;
    scattered = vectors_scale(scattered, 1.0F - pbr->metallic);
    return (Vectors){light_channel(pbr, pbr->albedo.x, grazing, reflected.x, scattered.x),
                     light_channel(pbr, pbr->albedo.y, grazing, reflected.y, scattered.y),
                     light_channel(pbr, pbr->albedo.z, grazing, reflected.z, scattered.z)};
}
