// glTF's nodes and skins, described to a rig.
#pragma once

#include "formats/gltf/document.h"
#include "scene/rig.h"

typedef struct {
    const json_t *json;
    size_t parent; // or GLTF_NONE
    uint32_t in_rig;
    bool is_shown; // it belongs to the scene that the file chooses
    Element mesh, skin;
    size_t first_weight, weight_count; // one for each of its mesh's morph targets
} Node;

typedef struct {
    Node *items; // in the file's order; to free()
    size_t count;
} Nodes;

// The skins keep their numbers in the rig.
bool nodes_read(Gltf *gltf, Rig *rig, Nodes *nodes, Error *error);
