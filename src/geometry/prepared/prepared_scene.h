// A scene made ready to draw: models that may be added, moved, hidden and removed, and snapshots of them.
//
// One thread at a time may use a prepared scene. Other threads work from its snapshots.
#pragma once

#include "geometry/prepared/snapshot.h"

typedef struct {
    Pool *pool;
    Progress *progress;
    // Free the arrays of the scene's static meshes, which the clusters repeat. snapshot_extract() gives their
    // shape back.
    bool release_sources;
} PrepareDef;

// A scene whose meshes have been cut into clusters. That is the slow part of adding it, and touches no
// prepared scene, so any thread may do it.
typedef struct PreparedModel PreparedModel;

// Takes over the scene, even when it fails.
PreparedModel *prepared_model_create(Scene *scene, const PrepareDef *def, Error *error);
// For a model that is not added after all. Accepts NULL.
void prepared_model_release(PreparedModel *model);

typedef uint32_t ModelId; // counted from 1, and never used again

typedef struct {
    ModelId id;
    PreparedModel *model;
    SceneCounts first, count; // its elements in the Scene
    Affine placement;         // from the model's coordinates to the scene's
    bool moved, hidden;
} PlacedModel;

typedef struct {
    // The models merged, in order, and without their placements. Pose and steer it, and hide its parts, as
    // any other; only adding to it must go through the functions here.
    Scene *scene;
    PlacedModel *models;
    size_t model_count, model_capacity;
    Bounds bounds; // of the models that are shown, as they were prepared
    Bounds bulk;   // the same without their strays

    // The rest is private.
    ModelId last_id;
    struct Builder *builder;
    Catalogue *catalogue;     // NULL until a snapshot needs it
    const Snapshot *latest;   // likewise
    uint32_t detail_revision; // the builder's, when `latest` was taken
} PreparedScene;

// The scene becomes model 1, and stays at its address. It is taken over even on failure.
PreparedScene *prepared_scene_create(Scene *scene, const PrepareDef *def, Error *error);
// What snapshots still use is freed when the last of them is let go. Accepts NULL.
void prepared_scene_destroy(PreparedScene *prepared);

// Takes over the model, even when it fails and returns 0. None of these touches the other models' clusters or
// detail levels.
ModelId prepared_scene_add(PreparedScene *prepared, PreparedModel *model, Error *error);
// These return false if there is no such model. Removing one renumbers the parts and instances after it.
bool prepared_scene_remove(PreparedScene *prepared, ModelId id);
bool prepared_scene_place(PreparedScene *prepared, ModelId id, const Affine *placement);
bool prepared_scene_hide(PreparedScene *prepared, ModelId id, bool hidden);

// A reference to the scene as it is posed, for snapshot_release(). It is the same snapshot as last time
// unless the Scene's revision has changed or detail levels have arrived. NULL when out of memory.
//
// Its memory is that of an earlier snapshot if one has been let go, so let go before taking the next.
const Snapshot *prepared_scene_snapshot(PreparedScene *prepared, Pool *pool, Error *error);
