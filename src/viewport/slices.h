// Where the planes of a frame cut a volume mesh or a part of an assembly, its inside is one more instance.
#pragma once

#include "geometry/prepared/snapshot.h"
#include "render/frame/frame_def.h"

// Zeroed at first. It keeps the last frame's, so that turning the view cuts nothing again.
typedef struct {
    struct Slice *slices;
    size_t count, capacity;
    Snapshot snapshot;
    Instance *instances;
    SnapshotMesh *meshes;
    size_t instance_capacity, mesh_capacity;
} Slices;

// Returns the source, or else a snapshot that borrows from it until the next call. NULL on failure.
const Snapshot *slices_add(Slices *slices, const Snapshot *source, const FrameDef *frame, Pool *pool,
                           Error *error);
// The instance of the source that one of the result's belongs to.
uint32_t slices_owner(const Slices *slices, const Snapshot *source, uint32_t instance);
void slices_release(Slices *slices);
