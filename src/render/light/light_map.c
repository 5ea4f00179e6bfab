#include "render/light/light_map.h"

#include "base/memory.h"
#include "render/light/gather.h"

enum { ROWS_PER_TASK = 16 };

typedef struct {
    LightMap *map;
    const Frame *frame;
    LightBlur *kernel;
    int stride;
} Job;

static void blur_rows(void *context, size_t begin, size_t end, int worker) {
    (void)worker;
    const Job *job = context;
    if (!progress_cancelled(job->frame->def->progress))
        job->kernel(job->map, &job->frame->view, job->stride, (int)begin, (int)end);
}

static void blur(Job *job, int stride, Pool *pool) {
    job->stride = stride;
    pool_run_ranges(pool, (size_t)job->frame->view.height, ROWS_PER_TASK, blur_rows, job);
    uint32_t *blurred = job->map->spare;
    job->map->spare = job->map->losses;
    job->map->losses = blurred;
}

LightMap *light_map_create(const DrawList *draws) {
    LightMap *map = memory_zeroed(1, sizeof *map);
    if (!map) return NULL;
    map->pitch = (size_t)draws->tile_columns * TILE_WIDTH + 2 * LIGHT_MARGIN;
    size_t count = map->pitch * ((size_t)draws->tile_rows * TILE_HEIGHT + 2 * LIGHT_MARGIN);
    map->nearness = memory_zeroed(count, sizeof *map->nearness);
    for (int axis = 0; axis < 2; axis++) map->slopes[axis] = memory_zeroed(count, sizeof *map->slopes[axis]);
    map->normals = memory_zeroed(count, sizeof *map->normals);
    map->losses = memory_zeroed(count, sizeof *map->losses);
    map->lifts = memory_zeroed(count, sizeof *map->lifts);
    if (map->nearness && map->slopes[0] && map->slopes[1] && map->normals && map->losses && map->lifts)
        return map;
    light_map_destroy(map);
    return NULL;
}

void light_map_finish(LightMap *map, const Frame *frame, LightBlur *blur_kernel, Pool *pool) {
    Job job = {map, frame, .kernel = blur_kernel};
    int period = light_gather(map, frame, pool);
    // Each round cancels what repeats after twice its stride. A last one smooths what slopes leave of that.
    for (int stride = 1; stride < period; stride *= 2) blur(&job, stride, pool);
    blur(&job, period / 4, pool);
}

void light_map_destroy(LightMap *map) {
    if (!map) return;
    free(map->nearness);
    free(map->slopes[0]);
    free(map->slopes[1]);
    free(map->normals);
    free(map->losses);
    free(map->spare);
    free(map);
}
