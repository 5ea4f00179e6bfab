// The size, the volume and the faulty edges of what is shown, worked out in the background.
#pragma once

#include "geometry/measure.h"
#include "geometry/prepared/prepared_scene.h"
#include "viewer/job.h"

// As many as can be drawn without slowing the frames much.
enum { STATISTICS_MAX_EDGES = 50000 };

typedef struct {
    bool known;
    uint32_t revision; // of the scene that was measured
    Measures measures;
    EdgeReport report;
} Findings;

// A zeroed survey is idle. It must stay where it is.
typedef struct {
    Findings findings; // the latest, which may be of an earlier pose

    // These are the job's while it runs.
    Job job;
    const Snapshot *snapshot;
    Findings draft;
} MeshStatistics;

// Begins to measure the scene as it is now, unless that is done or under way.
bool mesh_statistics_request(MeshStatistics *statistics, PreparedScene *prepared, int threads, Error *error);
// False, once, when the job has failed.
bool mesh_statistics_poll(MeshStatistics *statistics, Error *error);
// Stops and forgets everything.
void mesh_statistics_reset(MeshStatistics *statistics);

static inline bool mesh_statistics_is_current(const MeshStatistics *statistics, const Scene *scene) {
    return statistics->findings.known && statistics->findings.revision == scene->revision;
}
