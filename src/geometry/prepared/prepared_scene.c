#include "geometry/prepared/shared.h"

#include "base/memory.h"

#include <assert.h>

static void forget_snapshot(PreparedScene *prepared) {
    snapshot_release(prepared->latest);
    prepared->latest = NULL;
}

static void note_change(PreparedScene *prepared) {
    prepared->scene->revision++;
    prepared->bounds = prepared->bulk = bounds_empty();
    for (size_t i = 0; i < prepared->model_count; i++) {
        const PlacedModel *placed = &prepared->models[i];
        Bounds own = placed->model->bounds;
        if (placed->hidden || bounds_is_empty(own)) continue;
        prepared->bounds =
            bounds_union(prepared->bounds, placed->moved ? bounds_transform(own, &placed->placement) : own);
        if (!bounds_is_empty(placed->model->bulk)) own = placed->model->bulk;
        prepared->bulk =
            bounds_union(prepared->bulk, placed->moved ? bounds_transform(own, &placed->placement) : own);
    }
}

static void note_new_models(PreparedScene *prepared) {
    forget_snapshot(prepared);
    catalogue_release(prepared->catalogue);
    prepared->catalogue = NULL;
    note_change(prepared);
}

// The model's scene has become the last part of the prepared one, from `first` on.
static ModelId list_model(PreparedScene *prepared, PreparedModel *model, SceneCounts first,
                          SceneCounts count) {
    model->scene = NULL;
    model->builder = builder_retain(prepared->builder);
    prepared->models[prepared->model_count++] = (PlacedModel){.id = ++prepared->last_id,
                                                              .model = model,
                                                              .first = first,
                                                              .count = count,
                                                              .placement = affine_identity()};
    note_new_models(prepared);
    return prepared->last_id;
}

PreparedScene *prepared_scene_create(Scene *scene, const PrepareDef *def, Error *error) {
    PreparedModel *model = prepared_model_create(scene, def, error);
    if (!model) return NULL;
    PreparedScene *prepared = memory_zeroed(1, sizeof *prepared);
    Builder *builder = memory_zeroed(1, sizeof *builder);
    if (!prepared || !builder || !ARRAY_RESERVE(prepared->models, prepared->model_capacity, 1)) {
        free(prepared);
        free(builder);
        prepared_model_release(model);
        error_out_of_memory(error);
        return NULL;
    }
    prepared->scene = scene;
    prepared->builder = builder_retain(builder);
    list_model(prepared, model, (SceneCounts){0}, scene_counts(scene));
    return prepared;
}

void prepared_scene_destroy(PreparedScene *prepared) {
    if (!prepared) return;
    forget_snapshot(prepared);
    catalogue_release(prepared->catalogue);
    scene_disown(prepared->scene, (SceneCounts){0}, scene_counts(prepared->scene));
    scene_destroy(prepared->scene);
    for (size_t i = 0; i < prepared->model_count; i++) prepared_model_release(prepared->models[i].model);
    builder_release(prepared->builder);
    free(prepared->models);
    free(prepared);
}

ModelId prepared_scene_add(PreparedScene *prepared, PreparedModel *model, Error *error) {
    assert(model->scene && !model->builder);
    SceneCounts first = scene_counts(prepared->scene), count = scene_counts(model->scene);
    // With room for everything, merging cannot fail, and so cannot free texels that are the model's.
    bool fits = (ARRAY_RESERVE(prepared->models, prepared->model_capacity, prepared->model_count + 1) ||
                 error_out_of_memory(error)) &&
                scene_reserve(prepared->scene, count, error) &&
                scene_merge(prepared->scene, model->scene, error);
    if (fits) return list_model(prepared, model, first, count);
    prepared_model_release(model);
    return 0;
}

static PlacedModel *find_model(const PreparedScene *prepared, ModelId id) {
    for (size_t i = 0; i < prepared->model_count; i++)
        if (prepared->models[i].id == id) return &prepared->models[i];
    return NULL;
}

bool prepared_scene_remove(PreparedScene *prepared, ModelId id) {
    PlacedModel *placed = find_model(prepared, id);
    if (!placed) return false;
    PlacedModel gone = *placed;
    scene_disown(prepared->scene, gone.first, gone.count);
    scene_remove(prepared->scene, gone.first, gone.count);
    for (prepared->model_count--; placed < prepared->models + prepared->model_count; placed++) {
        *placed = placed[1];
        placed->first = scene_counts_less(placed->first, gone.count);
    }
    note_new_models(prepared);
    prepared_model_release(gone.model);
    return true;
}

bool prepared_scene_place(PreparedScene *prepared, ModelId id, const Affine *placement) {
    PlacedModel *placed = find_model(prepared, id);
    if (!placed) return false;
    placed->placement = *placement;
    placed->moved = true;
    note_change(prepared);
    return true;
}

bool prepared_scene_hide(PreparedScene *prepared, ModelId id, bool hidden) {
    PlacedModel *placed = find_model(prepared, id);
    if (!placed) return false;
    placed->hidden = hidden;
    note_change(prepared);
    return true;
}

const Snapshot *prepared_scene_snapshot(PreparedScene *prepared, Pool *pool, Error *error) {
    // Read first, so that levels which arrive during the taking count as news next time.
    uint32_t detail_revision = prepared->builder->detail_revision;
    if (prepared->latest && prepared->latest->revision == prepared->scene->revision &&
        prepared->detail_revision == detail_revision)
        return snapshot_retain(prepared->latest);

    forget_snapshot(prepared); // which frees its buffers, unless a frame is still drawn from it
    if (!prepared->catalogue) prepared->catalogue = catalogue_create(prepared);
    if (!prepared->catalogue) {
        error_out_of_memory(error);
        return NULL;
    }
    prepared->latest = snapshot_create(prepared, pool, error);
    prepared->detail_revision = detail_revision;
    return snapshot_retain(prepared->latest);
}
