// The face that a plane cuts out of a solid.
//
// The engines fill a cut wherever they see the back of a face through it. That fails in an assembly, where a
// bolt's surface coincides with its hole's and shows through the cut beside it. These triangles cover both.
#pragma once

#include "geometry/prepared/snapshot.h"
#include "render/frame/frame_def.h"

// The plane and the triangles are in the mesh's coordinates. They face into what is kept, so that they are
// drawn as a cut. There are none if the outline is open. Release `cap` even on failure, for want of memory.
bool probe_cap(const SnapshotMesh *mesh, Section plane, Mesh *cap);
