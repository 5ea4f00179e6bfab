#include "viewer/models/model.h"

#include "base/memory.h"
#include "settings/options.h"

#include <assert.h>

#include "geometry/pages/pager.h"
#include <stdlib.h>

Model *model_create(ModelPaths *paths, const Settings *settings) {
    Model *model = calloc(1, sizeof *model);
    if (!model) {
        model_paths_release(paths);
        return NULL;
    }
    model->paths = *paths;
    *paths = (ModelPaths){0};
    model->settings = *settings;
    model->settings.files = (const char *const *)model->paths.files.paths;
    model->settings.file_count = model->paths.files.count;
    model->settings.scene = model->paths.scene;
    return model;
}

// Moving views use detail levels unless the user said otherwise. Meshes that deform get none.
static bool wants_detail(const Model *model) {
    if (model->settings.given[OPTION_DETAIL] && !model->first_request.frame.auto_detail) return false;
    for (size_t i = 0; i < model->scene->mesh_count; i++)
        if (!model->scene->meshes[i].deforms && !model->scene->meshes[i].paged) return true;
    return false;
}

static bool take_first_look(Model *model, Pool *pool, Error *error) {
    const Snapshot *snapshot = prepared_scene_snapshot(model->prepared, pool, error);
    if (!snapshot) return false;
    model->triangles = primitive_count(model->scene, snapshot, PRIMITIVE_TRIANGLES);
    model->pager = snapshot->pager;
    if (wants_detail(model) && !model->is_likeness) model->detail.snapshot = snapshot_retain(snapshot);
    snapshot_release(snapshot);
    return true;
}

static bool settle_in(Model *model, Pool *pool, Error *error) {
    model->scene = model->prepared->scene;
    model->bounds = model->prepared->bounds;
    model->bulk = model->prepared->bulk;
    // Unlike a picture, the viewer can go on: a key steps through the clips.
    Error no_clip;
    if (!viewport_check_clip(&model->settings, model->scene, "the model", &no_clip)) {
        scene_warn(model->prepared->scene, "%s", no_clip.message);
        model->settings.animation_index = 0;
    }
    Error unsuited;
    if (!viewport_check_survey(&model->settings, model->scene, (NameList){""}, &unsuited)) {
        scene_warn(model->prepared->scene, "%s", unsuited.message);
        if (!quantities_check(&model->settings, model->scene, (NameList){""}, &unsuited))
            option_reset(&model->settings, OPTION_COLORING_ARRAY);
        if (!parts_check(model->scene, &model->settings, &unsuited))
            option_reset(&model->settings, OPTION_ISOLATE);
        parts_choose(model->prepared->scene, &model->settings);
    }
    model->first_request = frame_request_from_settings(&model->settings, model->prepared, pool);
    model->first_request.frame.look.background.a = 1; // a window cannot be seen through
    return poser_init(&model->poser, model->prepared, error) && take_first_look(model, pool, error);
}

bool model_load(void *context, Pool *pool, Progress *progress, Error *error) {
    Model *model = context;
    Onlooker onlooker = preview_onlooker(model);
    OpenDef def = {
        .pool = pool, .progress = progress, .all_fields = true, .onlooker = onlooker.show ? &onlooker : NULL};
    model->prepared = viewport_open(&model->settings, &def, error);
    bool ok = model->prepared && settle_in(model, pool, error);
    memory_trim();
    return ok;
}

Model *model_create_likeness(const Model *loading, Scene *scene) {
    Error ignored;
    ModelPaths paths;
    Model *model =
        model_paths_copy(&paths, &loading->paths, &ignored) ? model_create(&paths, &loading->settings) : NULL;
    if (!model) {
        scene_destroy(scene);
        return NULL;
    }
    model->is_likeness = true;
    option_reset(&model->settings, OPTION_MEASURE);
    scene_pose(scene, 0, 0, NULL);
    quantities_share_ranges(scene);
    model->prepared = viewport_prepare(scene, &model->settings, &(OpenDef){0}, &ignored);
    if (model->prepared && settle_in(model, NULL, &ignored)) return model;
    model_destroy(model);
    return NULL;
}

void model_cancel(Model *model) {
    job_cancel(&model->detail.job);
    job_cancel(&model->paging);

    job_cancel(&model->statistics.job);
}

void model_destroy(Model *model) {
    if (!model) return;
    assert(model->poser.users == 0);
    model_cancel(model);
    job_stop(&model->detail.job);
    job_stop(&model->paging);
    preview_release(&model->preview);

    mesh_statistics_release(&model->statistics);
    snapshot_release(model->detail.snapshot);

    part_tree_release(&model->tree);
    poser_release(&model->poser);
    prepared_scene_destroy(model->prepared);
    model_paths_release(&model->paths);
    free(model);
    memory_trim();
}

static bool build_detail(void *context, Pool *pool, Progress *progress, Error *error) {
    Preparation *detail = context;
    bool built = snapshot_build_detail(detail->snapshot, pool, progress, error);
    snapshot_release(detail->snapshot);
    detail->snapshot = NULL;
    return built;
}

void model_ask_for_detail(Model *model) {
    Preparation *detail = &model->detail;
    if (detail->asked || !detail->snapshot) return;
    detail->asked = true;
    job_start(&detail->job,
              (JobDef){build_detail, detail, .background = true, .threads = model->settings.threads});
}

static bool grant_pages(void *pager, Pool *pool, Progress *progress, Error *error) {
    return pager_grant(pager, pool, progress, error);
}

bool model_poll(Model *model, Error *error) {
    JobState paging = job_poll(&model->paging);
    if (paging == JOB_FAILED) {
        pager_wish(model->pager, NULL, 0);
        *error = model->paging.error;
        return false;
    }
    if (paging != JOB_RUNNING && model_awaits_pages(model))
        job_start(&model->paging, (JobDef){grant_pages, model->pager, .background = true,
                                           .threads = model->settings.threads});
    return job_poll(&model->detail.job) != JOB_FAILED ||
           error_set(error, "no detail levels: %s", model->detail.job.error.message);
}

double model_size(const Model *model) {
    double diagonal = bounds_diagonal(model->bulk);
    return diagonal > 0 ? diagonal : 1;
}

bool model_is_driven(const Model *model) {
    for (size_t i = 0; i < model->scene->animator_count; i++)
        if (model->scene->animators[i].steer) return true;
    return false;
}

const Clip *model_clip(const Model *model, size_t clip) {
    for (size_t i = 0; i < model->scene->animator_count; i++)
        if (clip < model->scene->animators[i].clip_count) return &model->scene->animators[i].clips[clip];
    return NULL;
}
