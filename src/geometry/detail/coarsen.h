// One step of detail: from a group of clusters to the chunk that replaces them.
#pragma once

#include "geometry/clusters/detail.h"
#include "geometry/clusters/tree.h"
#include "geometry/welding/chunk.h"

typedef struct {
    const ClusterMesh *mesh;
    const ClusterSet *set;
    const DetailRange *ranges; // for each of the set's clusters; only `own` is read
    const TreeItem *members;
    int member_count;
    bool in_haste; // as in simplify_chunk()
} Group;

// A group must fit in a chunk. The larger it is, the less of it is border, which cannot be simplified.
static inline int group_max_members(PrimitiveKind kind) { return kind == PRIMITIVE_POINTS ? 64 : 96; }

typedef struct {
    MeshChunk chunk;
    float error;       // from the full mesh
    float field_error; // see DetailBound; 0 if it is no more than `error`
    float max_spacing; // that the chunk's points may be given
} Coarser;

// False if the group would not shrink enough to be worth replacing. The chunk lies in `scratch`.
bool group_coarsen(const Group *group, Coarser *coarser, Scratch *scratch);
