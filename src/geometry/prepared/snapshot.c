// A snapshot copies what a pose can change, which is the instances and the meshes' boxes, and holds the
// buffers of the meshes that deform. It shares all else through the catalogue.
#include "geometry/prepared/shared.h"

#include "base/memory.h"
#include "geometry/clusters/build.h"

#include <assert.h>

// About half a megabyte: enough to repay waking a worker.
enum { INSTANCES_PER_TASK = 4096 };

// One allocation, whose size depends only on the catalogue.
typedef struct {
    Snapshot snapshot;
    atomic_size_t references;
    Instance instances[]; // and after them the meshes
} Storage;

_Static_assert(_Alignof(SnapshotMesh) <= _Alignof(Instance), "the meshes follow the instances");

static size_t deforming_size(const void *context, size_t index) {
    const Catalogue *catalogue = ((const PreparedScene *)context)->catalogue;
    return catalogue->meshes[catalogue->deforming[index]]->primitive_count;
}

static bool follow_mesh(void *context, size_t index, Pool *pool, Error *error) {
    const PreparedScene *prepared = context;
    uint32_t mesh = prepared->catalogue->deforming[index];
    return prepared_mesh_follow(prepared->catalogue->meshes[mesh], &prepared->scene->meshes[mesh], pool) ||
           error_out_of_memory(error);
}

typedef struct {
    const Scene *scene;
    const PlacedModel *placed;
    Instance *instances;
} InstanceJob;

static void copy_instances(void *context, size_t begin, size_t end, int worker) {
    (void)worker;
    const InstanceJob *job = context;
    const PlacedModel *placed = job->placed;
    for (size_t i = placed->first.instances + begin; i < placed->first.instances + end; i++) {
        const Instance *from = &job->scene->instances[i];
        Instance *to = &job->instances[i];
        *to = *from;
        to->suspended = placed->hidden || !scene_shows(job->scene, from);
        to->is_see_through = job->scene->parts[from->part].is_see_through;
        to->is_selected = job->scene->parts[from->part].is_selected;
        if (placed->moved) to->transform = affine_multiply(&placed->placement, &from->transform);
    }
}

static void list_meshes(SnapshotMesh *meshes, const Scene *scene, const Catalogue *catalogue) {
    for (size_t i = 0; i < catalogue->mesh_count; i++) {
        MeshBuffer *buffer = catalogue->meshes[i]->posed;
        if (catalogue->meshes[i]->deforms) buffer->readers++;
        meshes[i] = (SnapshotMesh){
            .clusters = &buffer->clusters,
            .detail = buffer->clusters.detail,
            .material = &catalogue->materials[scene->meshes[i].material],
            .fields = catalogue->meshes[i]->fields,
            .field_count = (uint32_t)catalogue->meshes[i]->field_count,
            .file = scene->meshes[i].file,
            .colouring = scene->meshes[i].colouring,
            .bounds = scene->meshes[i].bounds,
            .exaggeration = scene->meshes[i].exaggeration,
            .buffer = buffer,
            .volume = catalogue->meshes[i]->volume,
            .splats = catalogue->meshes[i]->splats,
            .splat_levels = catalogue->meshes[i]->splats ? catalogue->meshes[i]->splats->level_count : 0,
            .paged = catalogue->meshes[i]->paged};
    }
}

static Pager *find_pager(const Catalogue *catalogue) {
    for (size_t i = 0; i < catalogue->mesh_count; i++) {
        const PagedMesh *mesh = paged_mesh(catalogue->meshes[i]->paged);
        if (mesh && mesh->tree_count > 0) return mesh->trees[0]->pager;
    }
    return NULL;
}

const Snapshot *snapshot_create(const PreparedScene *prepared, Pool *pool, Error *error) {
    const Scene *scene = prepared->scene;
    Catalogue *catalogue = prepared->catalogue;
    assert(catalogue->mesh_count == scene->mesh_count);
    MeshJob follow = {catalogue->deforming_count, deforming_size, follow_mesh, (void *)prepared};
    if (!mesh_job_run(follow, pool, NULL, error)) return NULL;

    Storage *storage = atomic_exchange(&catalogue->spare, NULL);
    size_t array_bytes = scene->instance_count * sizeof(Instance) + scene->mesh_count * sizeof(SnapshotMesh);
    if (!storage) storage = memory_array(1, sizeof *storage + array_bytes);
    if (!storage) {
        error_out_of_memory(error);
        return NULL;
    }
    SnapshotMesh *meshes = (SnapshotMesh *)(storage->instances + scene->instance_count);
    list_meshes(meshes, scene, catalogue);
    for (size_t i = 0; i < prepared->model_count; i++)
        pool_run_ranges(pool, prepared->models[i].count.instances, INSTANCES_PER_TASK, copy_instances,
                        &(InstanceJob){scene, &prepared->models[i], storage->instances});
    storage->references = 1;
    storage->snapshot = (Snapshot){.instances = storage->instances,
                                   .meshes = meshes,
                                   .materials = catalogue->materials,
                                   .textures = catalogue->textures,
                                   .texture_count = scene->texture_count,
                                   .instance_count = scene->instance_count,
                                   .mesh_count = scene->mesh_count,
                                   .material_count = scene->material_count,
                                   .part_count = scene->part_count,
                                   .bounds = prepared->bounds,
                                   .up = scene->up,
                                   .animated = scene->animator_count > 0,
                                   .pager = find_pager(catalogue),
                                   .revision = scene->revision,
                                   .catalogue = catalogue_retain(catalogue)};
    for (size_t i = 0; i < scene->mesh_count; i++) storage->snapshot.has_splats |= meshes[i].splats != NULL;
    return &storage->snapshot;
}

const Snapshot *snapshot_retain(const Snapshot *snapshot) {
    if (snapshot) ((Storage *)snapshot)->references++;
    return snapshot;
}

void snapshot_release(const Snapshot *snapshot) {
    Storage *storage = (Storage *)snapshot;
    if (!storage || --storage->references > 0) return;
    Catalogue *catalogue = snapshot->catalogue;
    for (size_t i = 0; i < catalogue->deforming_count; i++)
        snapshot->meshes[catalogue->deforming[i]].buffer->readers--;
    free(atomic_exchange(&catalogue->spare, storage));
    catalogue_release(catalogue);
}

Bounds snapshot_posed_bounds(const Snapshot *snapshot) {
    Bounds bounds = bounds_empty();
    for (size_t i = 0; i < snapshot->instance_count; i++) {
        const Instance *instance = &snapshot->instances[i];
        if (!instance->suspended)
            bounds = bounds_union(
                bounds, bounds_transform(snapshot->meshes[instance->mesh].bounds, &instance->transform));
    }
    return bounds;
}

static bool extract_into(Scene *scene, const Snapshot *snapshot, Progress *progress, Error *error) {
    for (size_t i = 0; i < snapshot->part_count; i++)
        if (!scene_add_part(scene, NULL, error)) return false;
    for (size_t i = 0; i < snapshot->instance_count; i++)
        if (!scene_add_instance(scene, &snapshot->instances[i], error)) return false;
    progress_begin(progress, "collecting", snapshot->mesh_count);
    for (size_t i = 0; i < snapshot->mesh_count; i++) {
        Mesh mesh;
        if (!cluster_mesh_extract(snapshot->meshes[i].clusters, &mesh, error) ||
            !scene_add_mesh(scene, &mesh, NULL, error))
            return false;
        scene->meshes[i].exaggeration = snapshot->meshes[i].exaggeration;
        scene->meshes[i].paged = paged_retain(snapshot->meshes[i].paged);
        if (scene->meshes[i].paged) scene->meshes[i].bounds = snapshot->meshes[i].bounds;
        if (!progress_advance(progress, 1)) return error_set(error, "cancelled");
    }
    return true;
}

Scene *snapshot_extract(const Snapshot *snapshot, Progress *progress, Error *error) {
    Scene *scene = scene_create();
    if (scene ? extract_into(scene, snapshot, progress, error) : error_out_of_memory(error)) return scene;
    scene_destroy(scene);
    return NULL;
}
