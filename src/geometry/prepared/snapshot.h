// One moment of a prepared scene, which frames are drawn from.
//
// Nothing in a snapshot changes, whatever happens to its prepared scene, which may even be destroyed. Any
// number of threads may read it, and any thread may let it go.
#pragma once

#include "base/progress.h"
#include "geometry/clusters/cluster.h"
#include "geometry/pages/page_tree.h"
#include "scene/cells.h"
#include "scene/scene.h"
#include "scene/splats.h"

typedef struct Catalogue Catalogue;
typedef struct MeshBuffer MeshBuffer;

typedef struct {
    const ClusterMesh *clusters;
    const ClusterDetail *detail; // NULL if it had no levels when the snapshot was taken
    const Material *material;
    const Field *fields;
    uint32_t field_count, file;
    Colouring colouring;
    Bounds bounds;                 // as posed, in its own coordinates
    double exaggeration;           // as in Mesh
    MeshBuffer *buffer;            // that holds the clusters
    const CellMesh *volume;        // as in Mesh
    const Splats *splats;          // likewise
    int splat_levels;              // that they had when the snapshot was taken
    Paged *paged;                  // if this is set, it has no clusters of its own
    const struct ChosenPage *page; // if it is one page of such a mesh; see render/frame/page_choice.h
} SnapshotMesh;

// Its indices are those that the prepared scene's Scene had at the time.
typedef struct {
    // Each transform includes its model's placement, and `suspended` is set for all that is not shown.
    const Instance *instances;
    const SnapshotMesh *meshes;
    const Material *materials;
    const Texture *textures;
    size_t instance_count, mesh_count, material_count, texture_count, part_count;

    Bounds bounds; // of the models that are shown, as they were prepared: posing does not change it
    Vec3 up;
    bool animated, has_splats;
    Pager *pager;         // of its first paged mesh; NULL if it has none
    uint32_t revision;    // of the Scene. Snapshots of one revision differ only in their detail levels
    Catalogue *catalogue; // the same for as long as no model is added or removed
} Snapshot;

// Each reference is let go once. Both accept NULL, and the first returns its argument.
const Snapshot *snapshot_retain(const Snapshot *snapshot);
void snapshot_release(const Snapshot *snapshot);

// A box around what is shown, as posed. It is made from the meshes' boxes, so is loose around turned ones.
Bounds snapshot_posed_bounds(const Snapshot *snapshot);

// A new scene with the snapshot's instances and the positions and indices of its meshes, for measuring.
Scene *snapshot_extract(const Snapshot *snapshot, Progress *progress, Error *error);

// The slow preparations. Any thread may run them, with a pool of its own, while the scene is posed,
// changed and drawn. What is built belongs to the meshes, so it serves later snapshots too, and is kept even
// on failure. If another thread is at the same work, they wait for it, or until they are cancelled.

// Only snapshots that are taken afterwards have the new levels.
bool snapshot_build_detail(const Snapshot *snapshot, Pool *pool, Progress *progress, Error *error);

// Must come before a frame with a section, whose cut is filled by the mended winding.
bool snapshot_mend_winding(const Snapshot *snapshot, Pool *pool, Progress *progress, Error *error);
