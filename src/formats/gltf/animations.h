// Each of glTF's animations becomes a clip of the rig.
#pragma once

#include "formats/gltf/nodes.h"

bool animations_read(Gltf *gltf, const Nodes *nodes, Rig *rig, Scene *scene, Error *error);
