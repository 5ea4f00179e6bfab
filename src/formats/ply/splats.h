// Gaussian splats in a PLY file: as trainers write them, or as PlayCanvas compresses them.
#pragma once

#include "formats/ply/elements.h"

bool ply_holds_splats(const PlyFile *file);
bool ply_read_splats(const PlyFile *file, Scene *scene, Error *error);
