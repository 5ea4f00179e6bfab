// The subject of a scene, as against a few strays far from it: a bad vertex, a reflection in a scan, or the
// zeros that a scanner writes for no return.
#pragma once

#include "scene/scene.h"

// A box around all but the strays, with a warning that counts them. It is empty if there are none, and for a
// scene that moves or has a camera of its own. Needs the meshes' arrays.
Bounds bulk_find(Scene *scene);
