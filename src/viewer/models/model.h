// Files that have been opened, and the slow preparations that go on while they are shown.
#pragma once

#include "viewer/models/preview.h"

#include "viewer/job.h"
#include "viewer/models/mesh_statistics.h"
#include "viewer/models/model_paths.h"
#include "viewer/models/part_tree.h"
#include "viewer/models/poser.h"

#include "geometry/pages/pager.h"

typedef struct {
    Job job;
    const Snapshot *snapshot; // the job lets go of it
    bool asked;
} Preparation;

typedef struct Model {
    ModelPaths paths;
    Settings settings; // with those files
    Poser poser;       // the only way to the scene's pose, once the model has loaded

    // These are set by loading.
    PreparedScene *prepared;
    const Scene *scene; // for what no pose changes: names, clips, the unit, warnings
    Bounds bounds, bulk;
    uint64_t triangles;
    FrameRequest first_request;

    Pager *pager;     // NULL unless some of it lies in pages
    bool is_likeness; // of a model that is still loading, or whose load was given up

    Preview preview;
    Job paging;    // loads the pages that frames have wished for
    PartTree tree; // built when it is first shown
    Preparation detail;
    MeshStatistics statistics;
    struct Model *next_discarded;
} Model;

// Takes over the paths, even when it fails for want of memory. Nothing is read yet.
Model *model_create(ModelPaths *paths, const Settings *settings);
// A JobFunction: reads the files and prepares the scene.
bool model_load(void *context, Pool *pool, Progress *progress, Error *error);
// Takes over a scene that stands for a model which is being loaded. NULL on failure.
Model *model_create_likeness(const Model *loading, Scene *scene);

// Asks its preparations to stop, without waiting.
void model_cancel(Model *model);
void model_destroy(Model *model);

// Starts that in the background, the first time that it is called.
void model_ask_for_detail(Model *model);

// Looks in on the preparations, and fetches pages. False, once, when one has failed; the model can still be
// shown.
bool model_poll(Model *model, Error *error);

static inline bool model_is_preparing(const Model *model) {
    return model->detail.job.started || model->statistics.job.started;
}

static inline bool model_awaits_pages(const Model *model) {
    return model->paging.started || (model->pager && pager_has_wishes(model->pager));
}

static inline bool model_is_built_in(const Model *model) { return model->paths.files.count == 0; }

// The diagonal of its bulk; 1 if it has none.
double model_size(const Model *model);
bool model_is_driven(const Model *model);
// NULL if nothing moves.
const Clip *model_clip(const Model *model, size_t clip);
