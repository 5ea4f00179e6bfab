// Where a field is greatest.
#pragma once

#include "geometry/prepared/snapshot.h"
#include "render/renderer.h"
#include "scene/colouring.h"

#include <stdbool.h>

// Of the field that the colouring names, in all that is shown. In a volume mesh that may be inside. False if
// there is no such field, or it lies in pages.
bool peak_find(const Snapshot *snapshot, const SceneColouring *colouring, Pick *peak);
