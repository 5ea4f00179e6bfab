// Coarser copies of a mesh, and the rule that picks among them.
//
// Each level is made from the one before by simplifying groups of clusters without moving the groups'
// borders. A group and the clusters made from it share one DetailBound, so either may be drawn, and exactly
// one is. Bounds only grow from level to level, which keeps the choices consistent without any bookkeeping.
#pragma once

#include "base/error.h"
#include "base/pool.h"
#include "base/progress.h"
#include "geometry/clusters/cluster.h"

// Within the sphere, a simplified surface is `error` from the full one where it was measured to be farthest.
// All in the mesh's units.
typedef struct {
    float centre[3], radius, error;
    // The error while a field is shown, which is no less. The simplifier does not look at fields, since any
    // of them may be shown over any range. So whatever is smaller than a triangle counts as lost.
    float field_error;
} DetailBound;

// A cluster is drawn when its own error is too small to see and that of its replacement is not. For a node,
// `own` has the least error beneath it and `coarser` the greatest.
typedef struct {
    DetailBound own;     // the error is 0 for full clusters
    DetailBound coarser; // the error is infinite if nothing replaces the cluster
} DetailRange;

typedef struct {
    ClusterSet set;      // in the mesh's layout
    DetailRange *ranges; // [node * NODE_WIDTH + lane]
    DetailRange whole;   // over the root, to skip the level with one test
    float max_spacing;   // of points
} DetailLevel;

enum { DETAIL_MAX_LEVELS = 24 };

// The levels as they stood when the last of them was made. It never changes, so frames can draw it while the
// next is being made. It owns the last level's set, and the ranges of the last two.
struct ClusterDetail {
    ClusterDetail *earlier; // owned; snapshots may still hold it, and it owns the rest
    int level_count;
    DetailLevel levels[]; // levels[0].set is the mesh's full set
};

// In the mesh's coordinates. An error of `tolerance + d * tolerance_per_distance` is allowed at distance d.
typedef struct {
    float eye[3], tolerance_per_distance, tolerance;
    bool shows_field; // its values colour or filter the mesh
} DetailViewer;

// `reach` is added to the distance of the sphere's centre.
static inline bool detail_tolerates(const DetailBound *bound, const DetailViewer *viewer, float reach) {
    float x = bound->centre[0] - viewer->eye[0], y = bound->centre[1] - viewer->eye[1],
          z = bound->centre[2] - viewer->eye[2];
    float distance = sqrtf(x * x + y * y + z * z) + reach;
    float error = viewer->shows_field ? bound->field_error : bound->error;
    return error <= viewer->tolerance + (distance > 0 ? distance : 0) * viewer->tolerance_per_distance;
}

// For a cluster, whether to draw it. For a node, whether any cluster beneath it may be drawn.
static inline bool detail_selects(const DetailRange *range, const DetailViewer *viewer, bool is_cluster) {
    return !detail_tolerates(&range->coarser, viewer, -range->coarser.radius) &&
           detail_tolerates(&range->own, viewer, is_cluster ? -range->own.radius : range->own.radius);
}

typedef struct {
    Pool *pool;
    Progress *progress;         // advanced by the full set's number of clusters in all
    _Atomic uint32_t *revision; // grows with each new level. May be NULL
    size_t huge_mesh;           // more clusters than this get their first level in haste. 0 for the default
} DetailBuildDef;

// Works from the full clusters alone, so frames may be drawn meanwhile, and sets `mesh->detail` after each
// level. That stays NULL for meshes that would gain nothing: small ones, lines and those that deform.
bool cluster_detail_build(ClusterMesh *mesh, const DetailBuildDef *def, Error *error);
void cluster_detail_destroy(ClusterDetail *detail);
