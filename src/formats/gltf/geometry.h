// Reads the meshes that the shown nodes carry, and hangs them on the rig.
#pragma once

#include "formats/gltf/materials.h"
#include "formats/gltf/nodes.h"

bool geometry_read(Gltf *gltf, const Nodes *nodes, Materials *materials, Rig *rig, Scene *scene,
                   Error *error);
