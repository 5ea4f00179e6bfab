#include "geometry/prepared/shared.h"

#include "base/memory.h"

#include <assert.h>

Builder *builder_retain(Builder *builder) {
    builder->references++;
    return builder;
}

void builder_release(Builder *builder) {
    if (!builder || --builder->references > 0) return;

    free(builder);
}

static void list_model(Catalogue *catalogue, const PlacedModel *placed) {
    PreparedModel *model = placed->model;
    assert(placed->first.meshes == catalogue->mesh_count && placed->count.meshes == model->mesh_count);
    model->references++;
    catalogue->models[catalogue->model_count++] = model;
    for (PreparedMesh *mesh = model->meshes; mesh < model->meshes + model->mesh_count; mesh++) {
        if (mesh->deforms)
            catalogue->deforming[catalogue->deforming_count++] = (uint32_t)catalogue->mesh_count;
        catalogue->meshes[catalogue->mesh_count++] = mesh;
    }
}

static void destroy(Catalogue *catalogue) {
    for (size_t i = 0; i < catalogue->model_count; i++) prepared_model_release(catalogue->models[i]);
    builder_release(catalogue->builder);
    free(catalogue->models);
    free(catalogue->meshes);
    free(catalogue->deforming);
    free(catalogue->materials);
    free(catalogue->textures);
    free(catalogue->spare);
    free(catalogue);
}

Catalogue *catalogue_create(const PreparedScene *prepared) {
    const Scene *scene = prepared->scene;
    Catalogue *catalogue = malloc(sizeof *catalogue);
    if (!catalogue) return NULL;
    *catalogue = (Catalogue){.references = 1, .builder = builder_retain(prepared->builder)};
    catalogue->models = memory_array(prepared->model_count, sizeof(PreparedModel *));
    catalogue->meshes = memory_array(scene->mesh_count, sizeof(PreparedMesh *));
    catalogue->deforming = memory_array(scene->mesh_count, sizeof *catalogue->deforming);
    catalogue->materials = memory_array(scene->material_count, sizeof *catalogue->materials);
    catalogue->textures = memory_array(scene->texture_count, sizeof *catalogue->textures);
    if (!catalogue->models || !catalogue->meshes || !catalogue->deforming || !catalogue->materials ||
        !catalogue->textures) {
        destroy(catalogue);
        return NULL;
    }
    for (size_t i = 0; i < scene->material_count; i++) catalogue->materials[i] = scene->materials[i];
    for (size_t i = 0; i < scene->texture_count; i++) catalogue->textures[i] = scene->textures[i];
    for (size_t i = 0; i < prepared->model_count; i++) list_model(catalogue, &prepared->models[i]);
    assert(catalogue->mesh_count == scene->mesh_count);
    return catalogue;
}

Catalogue *catalogue_retain(Catalogue *catalogue) {
    catalogue->references++;
    return catalogue;
}

void catalogue_release(Catalogue *catalogue) {
    if (catalogue && --catalogue->references == 0) destroy(catalogue);
}
