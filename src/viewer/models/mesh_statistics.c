#include "viewer/models/mesh_statistics.h"

#include "base/memory.h"

static bool measure(void *context, Pool *pool, Progress *progress, Error *error) {
    MeshStatistics *statistics = context;
    Scene *copy = snapshot_extract(statistics->snapshot, progress, error);
    if (!copy) return false;
    statistics->draft.measures = measure_scene(copy, pool);
    bool ok = measure_edges(copy, STATISTICS_MAX_EDGES, pool, progress, &statistics->draft.report, error);
    scene_destroy(copy);
    return ok;
}

static void clear_draft(MeshStatistics *statistics) {
    snapshot_release(statistics->snapshot);
    statistics->snapshot = NULL;
    free(statistics->draft.report.edges);
    statistics->draft = (Findings){0};
}

bool mesh_statistics_request(MeshStatistics *statistics, PreparedScene *prepared, int threads, Error *error) {
    if (statistics->job.started) {
        if (statistics->draft.revision != prepared->scene->revision) job_cancel(&statistics->job);
        return true;
    }
    if (mesh_statistics_is_current(statistics, prepared->scene)) return true;
    statistics->snapshot = prepared_scene_snapshot(prepared, NULL, error);
    if (!statistics->snapshot) return false;
    statistics->draft = (Findings){.known = true, .revision = prepared->scene->revision};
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
