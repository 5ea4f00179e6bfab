#include "paging/work.h"
#include "paging/cloud_source.h"
#include "paging/likeness.h"

#include "base/clock.h"
#include "base/memory.h"
#include <math.h>
#include <stdatomic.h>
#include <stdlib.h>

// Of the budget, for the blocks that are being built.
static const double building_share = 0.35;

// The nearest to the eye comes first, but all that is in view before any of the rest.
static double reluctance(const Camera *camera, Bounds place) {
    const double widest_aspect = 2, unseen = 1e6;
    if (bounds_is_empty(place)) return 0;
    Vec3 away = vec3_sub(bounds_centre(place), camera->position);
    double distance = vec3_length(away), radius = bounds_diagonal(place) / 2;
    if (!(distance > radius)) return bounds_distance(place, camera->position);
    double angle =
        acos(clamp(vec3_dot(away, camera_axes(camera).forward) / distance, -1, 1)) - asin(radius / distance);
    return bounds_distance(place, camera->position) *
           (angle > widest_aspect * radians(camera->view_angle) / 2 ? unseen : 1);
}

// Returns the count if none is left.
static size_t take_errand(const Work *work, const Errands *list) {
    const Onlooker *onlooker = work->scene ? work->paging->def.onlooker : NULL;
    Camera camera;
    bool is_watched = onlooker && onlooker->camera(onlooker->context, &camera);
    for (;;) {
        size_t best = list->count;
        double least = INFINITY;
        for (size_t i = 0; i < list->count && least > 0; i++) {
            if (list->errands[i].is_taken) continue;
            double own = is_watched ? reluctance(&camera, list->errands[i].place) : 0;
            if (best == list->count || own < least) best = i, least = own;
        }
        if (best == list->count || !atomic_exchange(&list->errands[best].is_taken, true)) return best;
    }
}

static void show_if_due(Work *work) {
    if (!work->scene || clock_seconds() < work->next_showing || atomic_exchange(&work->is_showing, true))
        return;
    double start = clock_seconds();
    likeness_show_clouds(work->paging, work->scene);
    work->next_showing = likeness_next_due(start);
    work->is_showing = false;
}

typedef struct {
    size_t index;
    Error error;
} Failure;

typedef struct {
    Work *work;
    const Errands *list;
    atomic_bool has_failed;
    Failure *failures; // for each builder
} Run;

static void run_errands(void *context, size_t builder, int worker) {
    Run *run = context;
    const Errands *list = run->list;
    Failure *failure = &run->failures[builder];
    while (!run->has_failed && (failure->index = take_errand(run->work, list)) < list->count) {
        bool ok = progress_cancelled(run->work->progress)
                      ? error_set(&failure->error, "cancelled")
                      : list->run(list->context, failure->index, worker, &failure->error);
        if (!ok) {
            run->has_failed = true;
            return;
        }
        show_if_due(run->work);
    }
    failure->index = list->count;
}

bool work_run(Work *work, const Errands *errands, Pool *pool, Error *error) {
    size_t builders = (size_t)clamp(
        building_share * (double)work->paging->def.memory / (double)errands->bytes, 1, pool_size(pool));
    Run run = {.work = work, .list = errands, .failures = memory_array(builders, sizeof(Failure))};
    if (!run.failures) return error_out_of_memory(error);
    pool_run(pool, builders, run_errands, &run);
    const Failure *first = run.failures;
    for (size_t i = 1; i < builders; i++)
        if (run.failures[i].index < first->index) first = &run.failures[i];
    if (run.has_failed) *error = first->error;
    free(run.failures);
    return !run.has_failed;
}

static Source *source_of(const Paging *paging, const Scene *scene, const Instance *instance) {
    const SourceMesh *mesh = source_mesh_of(paging, &scene->meshes[instance->mesh]);
    return mesh ? mesh->source : NULL;
}

typedef struct {
    Source *source;
    const Affine *transform;
} PlacedSource;

typedef struct {
    Work *work;
    const PlacedSource *sources;
    Pool *pool; // for the blocks of each
} CloudJob;

static bool build_cloud(void *context, size_t index, int worker, Error *error) {
    (void)worker;
    const CloudJob *job = context;
    return cloud_source_build(job->sources[index].source, job->work, job->sources[index].transform, job->pool,
                              error);
}

bool work_build_clouds(Paging *paging, const Scene *scene, Pool *pool, Progress *progress, Error *error) {
    PlacedSource *sources = memory_array(scene->instance_count, sizeof *sources);
    Errands list = {.errands = memory_zeroed(scene->instance_count, sizeof(Errand)), .run = build_cloud};
    uint64_t total = 0, largest = 0;
    for (const Instance *instance = scene->instances;
         sources && list.errands && instance < scene->instances + scene->instance_count; instance++) {
        Source *source = source_of(paging, scene, instance);
        if (!source || source->is_built) continue;
        sources[list.count] = (PlacedSource){source, &instance->transform};
        list.errands[list.count++].place = bounds_is_empty(source->extent)
                                               ? source->extent
                                               : bounds_transform(source->extent, &instance->transform);
        if (cloud_source_building_bytes(source) > list.bytes)
            list.bytes = cloud_source_building_bytes(source);
        if (source->count > largest) largest = source->count;
        total += source->count;
    }
    bool ok = (sources && list.errands) || error_out_of_memory(error);
    if (ok && list.count > 0) {
        Work work = {.paging = paging,
                     .scene = paging->def.onlooker ? scene : NULL,
                     .progress = progress,
                     .next_showing = likeness_first_due(paging)};
        // Many tiles are a thread's each. Of a few large files, the blocks are.
        bool by_blocks = largest > paging->def.block_size && largest * 4 * (uint64_t)pool_size(pool) > total;
        list.context = &(CloudJob){&work, sources, by_blocks ? pool : NULL};
        progress_begin(progress, "indexing", total);
        // The extent need not wait for the first block. It also gives the camera that the order follows.
        if (work.scene && total > SLOW_BLOCKS * (uint64_t)paging->def.block_size)
            likeness_show_clouds(paging, scene);
        ok = work_run(&work, &list, by_blocks ? NULL : pool, error);
    }
    free(sources);
    free(list.errands);
    return ok;
}
