#include "viewer/survey.h"

#include "base/memory.h"
#include "geometry/clusters/build.h"

static bool copy_shape(Mesh *copy, const Mesh *mesh) {
    *copy = (Mesh){.kind = mesh->kind,
                   .vertex_count = mesh->vertex_count,
                   .primitive_count = mesh->primitive_count,
                   .bounds = mesh->bounds};
    copy->positions = memory_copy(mesh->positions, mesh->vertex_count, 3 * sizeof(float));
    if (mesh->indices)
        copy->indices = memory_copy(mesh->indices, mesh->primitive_count, mesh->kind * sizeof(uint32_t));
    return copy->positions && (copy->indices || !mesh->indices);
}

// Copies only what a pose can change. The job takes the other meshes from the stage's clusters.
static bool copy_pose(Scene *copy, const Scene *scene) {
    copy->instances = memory_copy(scene->instances, scene->instance_count, sizeof(Instance));
    copy->parts = memory_zeroed(scene->part_count, sizeof(Part));
    copy->meshes = memory_zeroed(scene->mesh_count, sizeof(Mesh));
    if (!copy->instances || !copy->parts || !copy->meshes) return false;
    copy->instance_count = scene->instance_count;
    copy->part_count = scene->part_count;
    copy->mesh_count = scene->mesh_count;
    for (size_t i = 0; i < scene->part_count; i++) copy->parts[i].hidden = scene->parts[i].hidden;
    for (size_t i = 0; i < scene->mesh_count; i++)
        if (scene->meshes[i].deforms && !copy_shape(&copy->meshes[i], &scene->meshes[i])) return false;
    return true;
}

static bool run_survey(void *context, Pool *pool, Progress *progress, Error *error) {
    Survey *survey = context;
    Scene *copy = survey->copy;
    progress_begin(progress, "collecting", copy->mesh_count);
    for (size_t i = 0; i < copy->mesh_count; i++) {
        if (!copy->meshes[i].positions &&
            !cluster_mesh_extract(&survey->stage->meshes[i], &copy->meshes[i], error))
            return false;
        if (!progress_advance(progress, 1)) return false;
    }
    survey->draft.measures = measure_scene(copy, pool);
    return measure_edges(copy, SURVEY_MAX_EDGES, pool, progress, &survey->draft.report, error);
}

static void clear_draft(Survey *survey) {
    if (survey->copy) scene_destroy(survey->copy);
    survey->copy = NULL;
    free(survey->draft.report.edges);
    survey->draft = (Findings){0};
}

bool survey_request(Survey *survey, const Stage *stage, int threads, Error *error) {
    if (survey->job.started) {
        if (survey->draft.revision != stage->scene->revision) job_cancel(&survey->job);
        return true;
    }
    if (survey_is_current(survey, stage->scene)) return true;
    survey->stage = stage;
    survey->draft = (Findings){.known = true, .revision = stage->scene->revision};
    survey->copy = scene_create();
    if (!survey->copy || !copy_pose(survey->copy, stage->scene)) {
        clear_draft(survey);
        return error_out_of_memory(error);
    }
    job_start(&survey->job, (JobDef){run_survey, survey, .background = true, .threads = threads});
    return true;
}

bool survey_poll(Survey *survey, Error *error) {
    JobState state = job_poll(&survey->job);
    if (state == JOB_IDLE || state == JOB_RUNNING) return true;
    if (state == JOB_SUCCEEDED) {
        Findings old = survey->findings;
        survey->findings = survey->draft;
        survey->draft = old;
    }
    clear_draft(survey);
    memory_trim();
    return state != JOB_FAILED || error_set(error, "cannot measure the model: %s", survey->job.error.message);
}

void survey_reset(Survey *survey) {
    job_stop(&survey->job);
    clear_draft(survey);
    free(survey->findings.report.edges);
    survey->findings = (Findings){0};
}
