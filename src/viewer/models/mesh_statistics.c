#include "viewer/models/mesh_statistics.h"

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

static bool measure(void *context, Pool *pool, Progress *progress, Error *error) {
    MeshStatistics *statistics = context;
    Scene *copy = statistics->copy;
    progress_begin(progress, "collecting", copy->mesh_count);
    for (size_t i = 0; i < copy->mesh_count; i++) {
        if (!copy->meshes[i].positions &&
            !cluster_mesh_extract(&statistics->stage->meshes[i], &copy->meshes[i], error))
            return false;
        if (!progress_advance(progress, 1)) return false;
    }
    statistics->draft.measures = measure_scene(copy, pool);
    return measure_edges(copy, STATISTICS_MAX_EDGES, pool, progress, &statistics->draft.report, error);
}

static void clear_draft(MeshStatistics *statistics) {
    if (statistics->copy) scene_destroy(statistics->copy);
    statistics->copy = NULL;
    free(statistics->draft.report.edges);
    statistics->draft = (Findings){0};
}

bool mesh_statistics_request(MeshStatistics *statistics, const Stage *stage, int threads, Error *error) {
    if (statistics->job.started) {
        if (statistics->draft.revision != stage->scene->revision) job_cancel(&statistics->job);
        return true;
    }
    if (mesh_statistics_is_current(statistics, stage->scene)) return true;
    statistics->stage = stage;
    statistics->draft = (Findings){.known = true, .revision = stage->scene->revision};
    statistics->copy = scene_create();
    if (!statistics->copy || !copy_pose(statistics->copy, stage->scene)) {
        clear_draft(statistics);
        return error_out_of_memory(error);
    }
    job_start(&statistics->job, (JobDef){measure, statistics, .background = true, .threads = threads});
    return true;
}

bool mesh_statistics_poll(MeshStatistics *statistics, Error *error) {
    JobState state = job_poll(&statistics->job);
    if (state == JOB_IDLE || state == JOB_RUNNING) return true;
    if (state == JOB_SUCCEEDED) {
        Findings old = statistics->findings;
        statistics->findings = statistics->draft;
        statistics->draft = old;
    }
    clear_draft(statistics);
    memory_trim();
    return state != JOB_FAILED ||
           error_set(error, "cannot measure the model: %s", statistics->job.error.message);
}

void mesh_statistics_reset(MeshStatistics *statistics) {
    job_stop(&statistics->job);
    clear_draft(statistics);
    free(statistics->findings.report.edges);
    statistics->findings = (Findings){0};
}
