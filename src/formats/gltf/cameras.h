#pragma once

#include "formats/gltf/nodes.h"

// Adds one for each node that has a camera, in the order of the file's cameras. A faulty one is left out,
// since few who open the file want it.
bool cameras_read(const Gltf *gltf, const Nodes *nodes, Rig *rig, Scene *scene, Error *error);
