// What a surface is made of: glTF's metallic-roughness model, of which other formats use a part.
#pragma once

#include "scene/colour.h"

#include <stdbool.h>

enum { NO_TEXTURE = -1 };

typedef enum {
    MAP_BASE,            // display colour and alpha
    MAP_METAL_ROUGHNESS, // linear: roughness in green, metalness in blue
    MAP_NORMAL,          // linear, in tangent space; green points up the image
    MAP_OCCLUSION,       // linear, in red
    MAP_EMISSIVE,        // display colour
    MAP_COUNT
} MapKind;

typedef struct {
    int32_t texture; // index into the scene's textures, or NO_TEXTURE
    int uv_set;
    float transform[2][3]; // (u', v') = transform * (u, v, 1)
} MaterialMap;

typedef enum { ALPHA_OPAQUE, ALPHA_MASK, ALPHA_BLEND } AlphaMode;

// A decal is a base map that lies over the surface's own colour, which shows where the map is transparent.
typedef enum {
    DECAL_NONE, // the map multiplies the colour
    DECAL_WRAPPED,
    DECAL_ONCE // beyond its edges it is transparent
} Decal;

typedef struct {
    Colour base;
    float emissive[3]; // linear light, and may pass 1
    float metallic, roughness, normal_scale, occlusion_strength;
    MaterialMap maps[MAP_COUNT];
    AlphaMode alpha_mode;
    float alpha_cutoff;
    Decal decal;
    bool physical;     // the file means physics: automatic shading may be PBR, and colours mix as light
    bool unlit;        // automatic and PBR shading show the base colour as it is
    bool single_sided; // the file asks for back faces to be culled; see BACKFACE_AUTO
    bool unpainted;    // the file gives no colour: `base` is a stand-in, unused where vertices have colours
} Material;

// Opaque, unpainted, without maps and not physical. Whoever sets `base` clears `unpainted`.
Material material_default(void);
