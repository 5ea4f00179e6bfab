#include "render/pipeline/effects.h"

enum { ROWS_PER_TASK = 16 };

typedef struct {
    const Crew *crew;
    const Frame *frame;
    LightMap *map;
    int stride; // of the blur
} Job;

bool effects_are_wanted(const Frame *frame) {
    const FrameDef *def = frame->def;
    return (def->ambient_occlusion || def->shadows) && def->look.shading != SHADING_UNLIT &&
           def->look.shading != SHADING_NORMALS && def->channel == CHANNEL_NONE &&
           frame->draws->contents & (DRAW_OPAQUE | DRAW_MASKED | DRAW_BLENDED);
}

static void record_tile(void *context, size_t index, int thread) {
    const Job *job = context;
    int columns = job->frame->draws->tile_columns;
    Worker *worker = job->crew->workers[thread];
    tile_place(&worker->tile, job->frame, (int)index % columns, (int)index / columns);
    job->crew->kernels->record_tile(worker, job->map);
}

static void occlude_rows(void *context, size_t begin, size_t end, int thread) {
    (void)thread;
    const Job *job = context;
    if (!progress_cancelled(job->frame->def->progress))
        job->crew->kernels->light_ambient_rows(job->map, job->frame, (int)begin, (int)end);
}

static void blur_rows(void *context, size_t begin, size_t end, int thread) {
    (void)thread;
    const Job *job = context;
    if (!progress_cancelled(job->frame->def->progress))
        job->crew->kernels->light_blur_rows(job->map, &job->frame->view, job->stride, (int)begin, (int)end);
}

static void blur(Job *job, int stride) {
    job->stride = stride;
    pool_run_ranges(job->crew->pool, (size_t)job->frame->view.height, ROWS_PER_TASK, blur_rows, job);
    uint32_t *blurred = job->map->spare;
    job->map->spare = job->map->losses;
    job->map->losses = blurred;
}

LightMap *effects_make_light_map(const Crew *crew, const Frame *frame) {
    Job job = {.crew = crew, .frame = frame, .map = light_map_create(frame)};
    if (!job.map) return NULL;
    pool_run(crew->pool, (size_t)frame->draws->tile_columns * frame->draws->tile_rows, record_tile, &job);
    if (frame->def->ambient_occlusion)
        pool_run_ranges(crew->pool, (size_t)frame->view.height, ROWS_PER_TASK, occlude_rows, &job);
    if (frame->def->shadows && !effects_cast_shadows(crew, frame, job.map)) {
        light_map_destroy(job.map);
        return NULL;
    }
    // Each round cancels what repeats after twice its stride. A last one smooths what slopes leave of that.
    for (int stride = 1; stride < LIGHT_PERIOD; stride *= 2) blur(&job, stride);
    blur(&job, 1);
    return job.map;
}
