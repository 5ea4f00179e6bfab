#include "scene/material.h"

Material material_default(void) {
    Material material = {.base = {0.82F, 0.82F, 0.82F, 1},
                         .roughness = 0.5F,
                         .normal_scale = 1,
                         .occlusion_strength = 1,
                         .alpha_cutoff = 0.5F,
                         .unpainted = true};
    for (int kind = 0; kind < MAP_COUNT; kind++)
        material.maps[kind] = (MaterialMap){.texture = NO_TEXTURE, .transform = {{1, 0, 0}, {0, 1, 0}}};
    return material;
}
