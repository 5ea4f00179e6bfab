// A model's clusters, from building them to freeing them.
#include "geometry/prepared/shared.h"

#include "base/memory.h"
#include "geometry/clusters/build.h"
#include "geometry/clusters/copy.h"
#include "geometry/prepared/bulk.h"
#include "geometry/prepared/masks.h"

#include <assert.h>

typedef struct {
    PreparedModel *model;
    const PrepareDef *def;
} ModelJob;

static size_t source_size(const void *context, size_t index) {
    return ((const ModelJob *)context)->model->scene->meshes[index].primitive_count;
}

static bool prepare_mesh(void *context, size_t index, Pool *pool, Error *error) {
    const ModelJob *job = context;
    Mesh *source = &job->model->scene->meshes[index];
    PreparedMesh *mesh = &job->model->meshes[index];
    mesh->primitive_count = source->primitive_count;
    mesh->deforms = source->deforms;
    mesh->splats = splats_retain(source->splats);
    mesh->volume = cell_mesh_retain(source->volume);
    if (mesh->volume && !cell_mesh_bound_blocks(mesh->volume, pool)) return error_out_of_memory(error);
    // Refitting works out normals differently from building, so even the first pose is refitted: otherwise it
    // would look different when an animation came back to it.
    mesh->posed = source->deforms ? NULL : &mesh->first;
    if (source->paged) {
        mesh->paged = paged_retain(source->paged);
        mesh->first.clusters.kind = source->kind;
        mesh->has_detail = mesh->is_mended = true;
        return true;
    }
    ClusterBuildDef def = {
        .pool = pool, .progress = job->def->progress, .release_source = job->def->release_sources};
    return cluster_mesh_build(&mesh->first.clusters, source, &def, error);
}

static bool prepare(PreparedModel *model, const PrepareDef *def, Error *error) {
    Scene *scene = model->scene;
    if (!masks_prepare(scene, def->pool, error)) return false;
    model->meshes = memory_zeroed(scene->mesh_count, sizeof *model->meshes);
    model->textures = memory_array(scene->texture_count, sizeof *model->textures);
    if (!model->meshes || !model->textures) return error_out_of_memory(error);
    model->mesh_count = scene->mesh_count;
    model->texture_count = scene->texture_count;
    for (size_t i = 0; i < scene->texture_count; i++) model->textures[i] = scene->textures[i];
    for (size_t i = 0; i < scene->mesh_count; i++) {
        model->meshes[i].fields = scene->meshes[i].fields;
        model->meshes[i].field_count = scene->meshes[i].field_count;
    }
    model->bounds = scene_bounds(scene);
    model->bulk = bulk_find(scene);

    uint64_t primitives = 0;
    for (size_t i = 0; i < scene->mesh_count; i++) primitives += scene->meshes[i].primitive_count;
    progress_begin(def->progress, "preparing", primitives);
    return mesh_job_run((MeshJob){scene->mesh_count, source_size, prepare_mesh, &(ModelJob){model, def}},
                        def->pool, def->progress, error);
}

void scene_disown(Scene *scene, SceneCounts first, SceneCounts count) {
    for (size_t i = 0; i < count.textures; i++) scene->textures[first.textures + i] = (Texture){0};
    for (size_t i = first.meshes; i < first.meshes + count.meshes; i++) {
        scene->meshes[i].fields = NULL;
        scene->meshes[i].field_count = 0;
    }
}

static void release_buffer(MeshBuffer *buffer) {
    assert(buffer->readers == 0);

    cluster_mesh_release(&buffer->clusters);
}

static void release_mesh(PreparedMesh *mesh) {
    for (MeshBuffer *buffer = mesh->first.next, *next; buffer; buffer = next) {
        next = buffer->next;
        release_buffer(buffer);
        free(buffer);
    }
    release_buffer(&mesh->first);
    paged_release(mesh->paged);
    cell_mesh_release(mesh->volume);
    splats_release(mesh->splats);

    for (size_t i = 0; i < mesh->field_count; i++) field_release(&mesh->fields[i]);
    free(mesh->fields);
}

static void destroy(PreparedModel *model) {
    for (size_t i = 0; i < model->mesh_count; i++) release_mesh(&model->meshes[i]);
    for (size_t i = 0; i < model->texture_count; i++) texture_release(&model->textures[i]);
    if (model->scene)
        scene_disown(model->scene, (SceneCounts){0},
                     (SceneCounts){.meshes = model->mesh_count, .textures = model->texture_count});
    scene_destroy(model->scene);
    builder_release(model->builder);
    free(model->meshes);
    free(model->textures);
    free(model);
}

PreparedModel *prepared_model_create(Scene *scene, const PrepareDef *def, Error *error) {
    PreparedModel *model = malloc(sizeof *model);
    if (!model) {
        scene_destroy(scene);
        error_out_of_memory(error);
        return NULL;
    }
    *model = (PreparedModel){.references = 1, .scene = scene};
    if (prepare(model, def, error)) return model;
    destroy(model);
    return NULL;
}

void prepared_model_release(PreparedModel *model) {
    if (model && --model->references == 0) destroy(model);
}

// Only the prepared scene's thread adds readers, so a buffer that has none stays free.
static MeshBuffer *free_buffer(PreparedMesh *mesh) {
    for (MeshBuffer *buffer = &mesh->first; buffer; buffer = buffer->next)
        if (buffer->readers == 0) return buffer;
    MeshBuffer *buffer = memory_zeroed(1, sizeof *buffer);
    if (!buffer || !cluster_mesh_copy(&buffer->clusters, &mesh->posed->clusters)) {
        free(buffer);
        return NULL;
    }
    buffer->next = mesh->first.next;
    mesh->first.next = buffer;
    return buffer;
}

bool prepared_mesh_follow(PreparedMesh *mesh, const Mesh *source, Pool *pool) {
    assert(mesh->deforms && source->deforms);
    if (mesh->posed && mesh->posed->clusters.revision == source->revision) return true;
    MeshBuffer *buffer = free_buffer(mesh);
    if (!buffer) return false;

    cluster_mesh_refit(&buffer->clusters, source, pool);
    mesh->posed = buffer;
    return true;
}
