// A source that has been opened, and the slow preparations that go on while it is shown.
#pragma once

#include "viewer/job.h"
#include "viewer/models/mesh_statistics.h"
#include "viewer/models/model_paths.h"
#include "viewport/viewport.h"

typedef struct {
    ModelPaths paths;
    Settings settings; // with the source's files
    Scene *scene;
    PreparedScene *prepared;
    const Snapshot *first_snapshot; // which the slow preparations work from
    FrameRequest first_shot;

    Job detail_job, rays_job;
    bool detail_asked, rays_asked, has_rays;
    MeshStatistics statistics;
} Model;

// Takes over the source, even when it fails for want of memory. Nothing is read yet.
Model *model_create(ModelPaths *source, const Settings *settings);
// A JobFunction: reads the files and prepares them.
bool model_load(void *context, Pool *pool, Progress *progress, Error *error);
void model_destroy(Model *model);

// Each starts its preparation in the background, the first time that it is called.
void model_ask_for_detail(Model *model);
void model_ask_for_rays(Model *model);
// Looks in on the preparations. False, once, when one has failed; the model can still be shown.
bool model_poll(Model *model, Error *error);

static inline bool model_is_preparing(const Model *model) {
    return model->detail_job.started || model->rays_job.started || model->statistics.job.started;
}

// Of the parts that are shown, counting each instance.
uint64_t model_count(const Model *model, PrimitiveKind kind);
size_t model_hidden_parts(const Model *model);
// The diagonal of its box; 1 if it has none.
double model_size(const Model *model);
bool model_is_driven(const Model *model);
// NULL if nothing moves.
const Clip *model_clip(const Model *model, size_t clip);
