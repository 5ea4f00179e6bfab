#include "viewer/models/mesh_statistics.h"

#include "base/memory.h"

uint64_t primitive_count(const Scene *scene, const Snapshot *snapshot, PrimitiveKind kind) {
    uint64_t count = 0;
    for (size_t i = 0; i < snapshot->instance_count; i++) {
        const Mesh *mesh = &scene->meshes[snapshot->instances[i].mesh];
        if (mesh->kind == kind && !snapshot->instances[i].suspended) count += mesh_count_primitives(mesh);
    }
    return count;
}

static bool measure(void *context, Pool *pool, Progress *progress, Error *error) {
    MeshStatistics *statistics = context;
    Scene *scene = snapshot_extract(statistics->snapshot, progress, error);
    if (!scene) return false;
    statistics->draft.measures = measure_scene(scene, pool);
    bool ok = measure_add_pages(scene, &statistics->draft.measures, progress, error) &&
              measure_edges(scene, STATISTICS_MAX_EDGES, pool, progress, &statistics->draft.report, error);
    if (statistics->draft.report.flipped_count)
        statistics->draft.measures.volume = statistics->draft.report.mended_volume;
    scene_destroy(scene);
    memory_trim();
    return ok;
}

static void clear_draft(MeshStatistics *statistics) {
    snapshot_release(statistics->snapshot);
    statistics->snapshot = NULL;
    free(statistics->draft.report.edges);
    statistics->draft = (Findings){0};
}

void mesh_statistics_request(MeshStatistics *statistics, const Scene *scene, const Snapshot *snapshot,
                             int threads) {
    if (statistics->job.started) {
        if (statistics->draft.revision != snapshot->revision) job_cancel(&statistics->job);
        return;
    }
    if (mesh_statistics_are_of(statistics, snapshot->revision)) return;
    for (int kind = PRIMITIVE_POINTS; kind <= PRIMITIVE_TRIANGLES; kind++)
        statistics->counts[kind] = primitive_count(scene, snapshot, kind);
    statistics->snapshot = snapshot_retain(snapshot);
    statistics->draft = (Findings){.known = true, .revision = snapshot->revision};
    job_start(&statistics->job, (JobDef){measure, statistics, .background = true, .threads = threads});
}

JobState mesh_statistics_poll(MeshStatistics *statistics, Error *error) {
    JobState state = job_poll(&statistics->job);
    if (state == JOB_IDLE || state == JOB_RUNNING) return state;
    if (state == JOB_SUCCEEDED) {
        Findings old = statistics->findings;
        statistics->findings = statistics->draft;
        statistics->draft = old;
    }
    clear_draft(statistics);
    if (state == JOB_FAILED) error_set(error, "cannot measure the model: %s", statistics->job.error.message);
    return state;
}

void mesh_statistics_release(MeshStatistics *statistics) {
    job_stop(&statistics->job);
    clear_draft(statistics);
    free(statistics->findings.report.edges);
}
