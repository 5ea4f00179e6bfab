// Shares the building of clouds among the threads, so that what an onlooker sees comes first.
#pragma once

#include "paging/source.h"

#include <stdatomic.h>

typedef struct {
    Paging *paging;
    const Scene *scene; // whose meshes stand in for the clouds; NULL if nobody looks on
    Progress *progress; // counts points

    atomic_bool is_showing;
    _Atomic double next_showing; // by clock_seconds()
} Work;

// Something to build.
typedef struct {
    Bounds place; // in the scene; may be empty
    atomic_bool is_taken;
} Errand;

typedef struct {
    Errand *errands;
    size_t count;
    size_t bytes; // that one needs while it runs
    FallibleTask *run;
    void *context;
} Errands;

// Runs as many at once as the budget allows. The message is that of the first, in their order, that failed.
bool work_run(Work *work, const Errands *errands, Pool *pool, Error *error);

// Builds every cloud of the scene that is not built yet.
bool work_build_clouds(Paging *paging, const Scene *scene, Pool *pool, Progress *progress, Error *error);
