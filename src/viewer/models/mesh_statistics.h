// The counts, the size, the volume and the faulty edges of what is shown, worked out in the background.
#pragma once

#include "geometry/measure.h"
#include "geometry/prepared/snapshot.h"
#include "viewer/job.h"

// As many as can be drawn without slowing the frames much.
enum { STATISTICS_MAX_EDGES = 50000 };

typedef struct {
    bool known;
    uint32_t revision; // of the snapshot that was measured
    Measures measures;
    EdgeReport report;
} Findings;

// Zeroed, it is idle. It must stay where it is.
typedef struct {
    uint64_t counts[PRIMITIVE_TRIANGLES + 1]; // by kind, of the last snapshot that measuring began on
    Findings findings;                        // the latest, which may be of an earlier pose

    // These are the job's while it runs.
    Job job;
    const Snapshot *snapshot;
    Findings draft;
} MeshStatistics;

// Of the parts that a snapshot of the scene shows, counting each instance.
uint64_t primitive_count(const Scene *scene, const Snapshot *snapshot, PrimitiveKind kind);

// Begins to measure a snapshot of the scene, unless that is done or under way.
void mesh_statistics_request(MeshStatistics *statistics, const Scene *scene, const Snapshot *snapshot,
                             int threads);
// JOB_FAILED leaves a message in `error`.
JobState mesh_statistics_poll(MeshStatistics *statistics, Error *error);
void mesh_statistics_release(MeshStatistics *statistics);

static inline bool mesh_statistics_are_of(const MeshStatistics *statistics, uint32_t revision) {
    return statistics->findings.known && statistics->findings.revision == revision;
}
