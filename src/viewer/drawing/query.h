// What an event must learn from the scene before it can act. A thread of its own finds that out, so neither
// the event thread nor the answer waits for a frame.
#pragma once

#include "viewer/job.h"
#include "viewer/models/poser.h"
#include "viewport/probe/snap.h"

typedef enum {
    QUERY_NONE,
    QUERY_PICK,
    QUERY_WALL, // a pick, and the way through the wall there
    QUERY_PEAK,
    QUERY_FRAMING,
    QUERY_SELECTION_VIEW,
    QUERY_FIRST_VIEW,
    QUERY_SNAPSHOT
} QueryKind;

static inline bool query_is_at_cursor(QueryKind kind) { return kind == QUERY_PICK || kind == QUERY_WALL; }

typedef struct {
    QueryKind kind;
    double x, y;       // of a pick, in the picture
    int reach;         // a pick that misses tries so many pixels to each side
    double snap_reach; // 0 not to snap
    bool has_anchor;
    Vec3 anchor;              // as in SnapDef
    SceneColouring colouring; // of a peak
    NamedView view;           // of a framing
    // For the view that a model would open with, if it played this clip.
    const Settings *settings;
    size_t clip;
} Query;

typedef struct {
    FrameRequest request; // that it is about
    bool hit;
    Vec3 position, true_position; // the latter without any exaggeration
    Vec3 normal;                  // as in Pick
    SnapKind snapped;
    Circle circle;
    Vec3 far_side; // of a wall; NaN if it is open
    uint32_t part, mesh;
    PickedValues fields;
    Camera camera;
    const Snapshot *snapshot; // whoever takes the answer lets go of it
} Answer;

// It must stay where it is.
typedef struct {
    Job job;
    int threads;
    // The job's while it runs.
    Viewport *viewport;
    Poser *poser;
    Query query;
    Answer answer;
} Querier;

// It must be released even on failure.
bool querier_init(Querier *querier, int threads, Simd simd, Error *error);
void querier_release(Querier *querier);

// One at a time.
void querier_ask(Querier *querier, Query query, Poser *poser, const FrameRequest *request);
// Waits until clock_seconds() reaches the deadline, at most. JOB_SUCCEEDED hands over the answer, and
// JOB_FAILED leaves a message in querier->job.error.
JobState querier_poll(Querier *querier, double deadline, Answer *answer);

static inline bool querier_is_busy(const Querier *querier) { return querier->job.started; }
