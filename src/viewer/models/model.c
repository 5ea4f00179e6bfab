#include "viewer/models/model.h"

#include "base/memory.h"

Model *model_create(ModelPaths *source, const Settings *settings) {
    Model *model = calloc(1, sizeof *model);
    if (!model) {
        model_paths_release(source);
        return NULL;
    }
    model->paths = *source;
    *source = (ModelPaths){0};
    model->settings = *settings;
    model->settings.files = (const char *const *)model->paths.files.paths;
    model->settings.file_count = model->paths.files.count;
    model->settings.scene = model->paths.scene;
    return model;
}

bool model_load(void *context, Pool *pool, Progress *progress, Error *error) {
    Model *model = context;
    model->prepared = viewport_open(&model->settings, &(OpenDef){.pool = pool, .progress = progress}, error);
    if (!model->prepared) return false;
    model->scene = model->prepared->scene;
    // Unlike a picture, the window can go on: a key steps through the clips.
    Error no_clip;
    if (!viewport_check_clip(&model->settings, model->scene, "the model", &no_clip)) {
        scene_warn(model->scene, "%s", no_clip.message);
        model->settings.animation_index = 0;
    }
    model->first_shot = frame_request_from_settings(&model->settings, model->prepared, pool);
    model->first_shot.frame.look.background.a = 1; // a window cannot be seen through
    model->first_snapshot = prepared_scene_snapshot(model->prepared, pool, error);
    if (!model->first_snapshot) return false;
    memory_trim();
    // A stand-in for the very first picture would only flash by.
    if (model->first_shot.frame.look.engine != ENGINE_RAY) return true;
    model->rays_asked = true;
    model->has_rays = snapshot_build_rays(model->first_snapshot, pool, progress, error);
    return model->has_rays;
}

void model_destroy(Model *model) {
    if (!model) return;
    job_cancel(&model->rays_job);
    job_cancel(&model->statistics.job);
    job_stop(&model->detail_job);
    mesh_statistics_reset(&model->statistics);
    job_stop(&model->rays_job);
    snapshot_release(model->first_snapshot);
    prepared_scene_destroy(model->prepared);
    model_paths_release(&model->paths);
    free(model);
    memory_trim();
}

static bool build_detail(void *snapshot, Pool *pool, Progress *progress, Error *error) {
    return snapshot_build_detail(snapshot, pool, progress, error);
}

static bool build_rays(void *snapshot, Pool *pool, Progress *progress, Error *error) {
    return snapshot_build_rays(snapshot, pool, progress, error);
}

static void start_once(Model *model, bool *asked, Job *job, JobFunction *run) {
    if (*asked) return;
    *asked = true;
    job_start(job, (JobDef){run, (void *)model->first_snapshot, .background = true,
                            .threads = model->settings.threads});
}

void model_ask_for_detail(Model *model) {
    start_once(model, &model->detail_asked, &model->detail_job, build_detail);
}

void model_ask_for_rays(Model *model) { start_once(model, &model->rays_asked, &model->rays_job, build_rays); }

bool model_poll(Model *model, Error *error) {
    if (job_poll(&model->detail_job) == JOB_FAILED)
        return error_set(error, "no detail levels: %s", model->detail_job.error.message);
    JobState rays = job_poll(&model->rays_job);
    if (rays == JOB_FAILED) return error_set(error, "no rays or shadows: %s", model->rays_job.error.message);
    model->has_rays |= rays == JOB_SUCCEEDED;
    return true;
}

uint64_t model_count(const Model *model, PrimitiveKind kind) {
    const Scene *scene = model->scene;
    uint64_t count = 0;
    for (size_t i = 0; i < scene->instance_count; i++) {
        const Mesh *mesh = &scene->meshes[scene->instances[i].mesh];
        if (mesh->kind == kind && scene_shows(scene, &scene->instances[i])) count += mesh->primitive_count;
    }
    return count;
}

size_t model_hidden_parts(const Model *model) {
    size_t count = 0;
    for (size_t i = 0; i < model->scene->part_count; i++) count += model->scene->parts[i].hidden;
    return count;
}

double model_size(const Model *model) {
    double diagonal = bounds_diagonal(model->prepared->bounds);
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
