// The older specular-glossiness materials, restated as metallic-roughness.
#pragma once

#include "formats/gltf/document.h"

// Linear values.
typedef struct {
    Colour diffuse;
    float specular[3], glossiness;
} SpecularGloss;

// Sets the base colour, metalness and roughness that reflect the same light.
void specular_apply(const SpecularGloss *factors, Material *material);

// The same for each texel, for a material whose base map is the diffuse texture, if any, and whose
// metal-roughness map is the specular-glossiness one. It gets two new textures, and factors of 1.
bool specular_bake(Gltf *gltf, const SpecularGloss *factors, Material *material, Scene *scene, Error *error);
