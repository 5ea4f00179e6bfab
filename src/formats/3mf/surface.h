// Making meshes of a 3MF object's triangles: one for each texture, and one for the rest.
#pragma once

#include "formats/3mf/filaments.h"
#include "formats/3mf/model.h"
#include "formats/common/image_list.h"

// What all the surfaces of a file share. All but the first three start zeroed.
typedef struct {
    const Package *package;
    const Filaments *filaments;
    Scene *scene;
    ImageList images;
    File *image_files; // for each entry of the package, once unpacked
} Surfaces;

typedef struct {
    const Model *model;
    const ModelObject *object;
    size_t first_facet, facet_count;
    uint8_t filament; // for triangles with no colour of their own
    Vec3 origin;      // of the meshes' coordinates
} SurfaceDef;

// These add meshes to the scene, each with its material.
bool surfaces_add(Surfaces *surfaces, const SurfaceDef *def, Error *error);
bool surfaces_add_beams(Surfaces *surfaces, const SurfaceDef *def, Error *error);

void surfaces_release(Surfaces *surfaces);
