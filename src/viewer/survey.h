// The size, the volume and the faulty edges of what is shown, worked out in the background.
#pragma once

#include "geometry/measure.h"
#include "render/stage.h"
#include "viewer/job.h"

// As many as can be drawn without slowing the frames much.
enum { SURVEY_MAX_EDGES = 50000 };

typedef struct {
    bool known;
    uint32_t revision; // of the scene that was surveyed
    Measures measures;
    EdgeReport report;
} Findings;

// A zeroed survey is idle. It must stay where it is.
typedef struct {
    Findings findings; // the latest, which may be of an earlier pose

    // These are the job's while it runs.
    Job job;
    const Stage *stage;
    Scene *copy; // because the scene itself may be posed meanwhile
    Findings draft;
} Survey;

// Begins to survey the scene as it is now, unless that is done or under way.
bool survey_request(Survey *survey, const Stage *stage, int threads, Error *error);
// False, once, when the job has failed.
bool survey_poll(Survey *survey, Error *error);
// Stops and forgets everything, so that the stage may be destroyed.
void survey_reset(Survey *survey);

static inline bool survey_is_current(const Survey *survey, const Scene *scene) {
    return survey->findings.known && survey->findings.revision == scene->revision;
}
