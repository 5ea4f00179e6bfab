// What a prepared scene shares with its snapshots. Each part counts its references, and is freed by whichever
// thread lets go of the last:
//
//     Snapshot -> Catalogue -> PreparedModel -> Builder
#pragma once

#include "base/pool_try.h"
#include "geometry/prepared/prepared_scene.h"

// The state of the slow preparations: one for each prepared scene.
typedef struct Builder {
    atomic_size_t references;
    atomic_bool building_detail, mending; // locks, whose waiters can be cancelled
    _Atomic uint32_t detail_revision;     // grows whenever a mesh gains levels

} Builder;

// One pose of a mesh. A static mesh has one buffer. A mesh that deforms gains another whenever snapshots hold
// all that it has, so it has one if each frame ends before the next begins, and two or three if they overlap.
struct MeshBuffer {
    ClusterMesh clusters;

    atomic_size_t readers; // snapshots, counted only if the mesh deforms
    MeshBuffer *next;
};

typedef struct {
    MeshBuffer first;
    MeshBuffer *posed; // holds the latest pose that a snapshot was taken of; NULL before that, if it deforms

    Field *fields; // owned; the Scene's mesh only points to them
    size_t field_count;
    Paged *paged;     // a reference; then its buffer is empty
    CellMesh *volume; // a reference, as in Mesh
    Splats *splats;   // likewise
    size_t primitive_count;
    bool deforms;
    atomic_bool has_detail; // or has been found to gain nothing from it
    atomic_bool is_mended;  // likewise
} PreparedMesh;

struct PreparedModel {
    atomic_size_t references;
    Scene *scene;     // until it is added
    Builder *builder; // from then on
    PreparedMesh *meshes;
    Texture *textures; // owns the texels, which the Scene's textures only point to
    size_t mesh_count, texture_count;
    Bounds bounds;
    Bounds bulk; // empty unless it has strays
};

// All that stays the same until a model is added or removed, numbered as in the Scene.
struct Catalogue {
    atomic_size_t references;
    Builder *builder;
    PreparedModel **models;
    PreparedMesh **meshes;
    uint32_t *deforming; // the numbers of the meshes that deform
    Material *materials;
    Texture *textures;
    size_t model_count, mesh_count, deforming_count;
    _Atomic(void *) spare; // the memory of a snapshot that has been let go, for the next
};

Builder *builder_retain(Builder *builder);
void builder_release(Builder *builder);

// NULL when out of memory.
Catalogue *catalogue_create(const PreparedScene *prepared);
Catalogue *catalogue_retain(Catalogue *catalogue);
void catalogue_release(Catalogue *catalogue);

// Keeps the scene from freeing the texels and the fields of these elements, which snapshots may still read.
void scene_disown(Scene *scene, SceneCounts first, SceneCounts count);

// Brings `mesh->posed` to the source's pose, in a buffer that no snapshot holds. Fails when out of memory.
bool prepared_mesh_follow(PreparedMesh *mesh, const Mesh *source, Pool *pool);

// Work on each of several meshes. A large one gets the whole pool, and the others one worker each and no
// pool.
typedef struct {
    size_t count;
    size_t (*size)(const void *context, size_t index); // in primitives
    bool (*work)(void *context, size_t index, Pool *pool, Error *error);
    void *context;
} MeshJob;

bool mesh_job_run(MeshJob job, Pool *pool, const Progress *progress, Error *error);

// The prepared scene must have its catalogue.
const Snapshot *snapshot_create(const PreparedScene *prepared, Pool *pool, Error *error);
