// Bringing Assimp's scene out of the process that read it.
#pragma once

#include "base/sandbox.h"

#include <assimp/scene.h>

// Copies what swoop reads of the scene into the sandbox. The copy's other pointers lead nowhere.
struct aiScene *keep_scene(Sandbox *sandbox, const struct aiScene *scene);
