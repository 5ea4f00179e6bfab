// Buffers, and the views that cut them up.
#pragma once

#include "formats/gltf/document.h"

// Fills in the document's views: opens the buffers that they need, and undoes meshopt compression.
bool views_load(Gltf *gltf, Error *error);

// Fails if another program has written to a buffer's file since it was opened.
bool views_check_unchanged(const Gltf *gltf, Error *error);
