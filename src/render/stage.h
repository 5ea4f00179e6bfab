// A scene made ready to draw.
#pragma once

#include "base/progress.h"
#include "geometry/clusters/cluster.h"
#include "scene/scene.h"

typedef struct RayScene RayScene;

typedef struct {
    Scene *scene; // not owned, and must outlive the stage. It may be posed between frames, but not grow
    ClusterMesh *meshes;      // one for each of the scene's
    Bounds bounds;            // of the scene when the stage was made
    _Atomic(RayScene *) rays; // NULL until a ray is first needed
} Stage;

typedef struct {
    Pool *pool;
    Progress *progress;
    // Free the arrays of the scene's static meshes, which the clusters repeat. cluster_mesh_extract() gives
    // their shape back.
    bool release_sources;
} StageDef;

Stage *stage_create(Scene *scene, const StageDef *def, Error *error);
void stage_destroy(Stage *stage);

// Takes the vertices of the meshes that have deformed since the last call. The renderer does this itself.
void stage_refit(Stage *stage, Pool *pool);

// The two slow preparations. Each may run on one other thread, with a pool of its own, while the scene is
// posed and drawn; what is already built is kept. Without detail levels, automatic detail draws everything.
// Without the ray scene, the first frame that needs it builds it, so no such frame may be drawn meanwhile.
bool stage_build_detail(Stage *stage, Pool *pool, Progress *progress, Error *error);
bool stage_build_rays(Stage *stage, Pool *pool, Progress *progress, Error *error);
