// The blocks of a cloud as one mesh.
#pragma once

#include "paging/source.h"

#include "scene/scene.h"

// Adds a model of those that are built, unless they have no point, as cloud_add() does. Other threads may be
// building the rest.
bool cloud_mesh_add(Source *source, Scene *scene, Error *error);

// Puts that in the place of the mesh that stood in for it.
bool cloud_mesh_complete(Source *source, Scene *scene, Instance *instance, Error *error);
