// What every reader of point clouds ends with: making the points visible, and adding them to the scene.
#pragma once

#include "formats/load.h"

typedef struct {
    Mesh mesh;        // set vertex_count and positions; normals, colours, fields and bounds are optional
    Vec3 origin;      // where the positions' zero lies in the file's coordinates
    Field *intensity; // among the mesh's fields, in any unit; may be NULL
} Cloud;

// Adds the cloud as a model of its own, and takes over its arrays even on failure. Points keep their own
// colours unless all of them are black. Otherwise they are coloured by intensity, unless that is the same
// everywhere, and failing that by height along scene->up, which must be set first.
bool cloud_add(Scene *scene, Cloud *cloud, const LoadDef *def, Error *error);

// Unless the count is 0.
void cloud_warn_of_withheld(size_t count, Scene *scene);
