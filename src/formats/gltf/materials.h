// glTF's materials, each added to the scene when a primitive first asks for it.
#pragma once

#include "formats/gltf/maps.h"
#include "formats/gltf/specular.h"

typedef struct {
    bool is_added;
    uint32_t index;               // in the scene
    size_t uv_sets[MESH_UV_SETS]; // the n of the TEXCOORD_n behind each of its UV sets, or GLTF_NONE
    bool is_specular;
    SpecularGloss specular;
} MaterialUse;

// Starts zeroed.
typedef struct {
    MaterialUse *uses; // for each of the file's materials, and then for primitives without one
    size_t use_count;
    MapImages images;
} Materials;

// `index` is the JSON number that refers to the material, or NULL. Returns NULL on failure.
const MaterialUse *materials_use(Gltf *gltf, Materials *materials, const json_t *index, Scene *scene,
                                 Error *error);
// Decodes the images of the materials that were used.
bool materials_load_textures(Gltf *gltf, Materials *materials, Scene *scene, Error *error);
void materials_release(Materials *materials);
