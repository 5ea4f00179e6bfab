#include "render/pipeline/outlines.h"

#include "base/memory.h"
#include "base/pool.h"
#include "base/progress.h"
#include "render/frame/frame.h"
#include "render/frame/picture.h"
#include "render/guides/pen.h"
#include "render/pipeline/worker.h"
#include "render/shade/outline.h"
#include "render/tile/samples.h"
#include "render/tile/tile.h"
#include "scene/colour.h"

#include <string.h>

enum { ROWS_PER_TASK = 16 };

typedef struct {
    const Crew *crew;
    const Frame *frame;
    OutlineMap map;
    int sample, sample_count;
} Job;

static void note_tile(void *context, size_t index, int thread) {
    const Job *job = context;
    int columns = job->frame->draws->tile_columns;
    Worker *worker = job->crew->workers[thread];
    tile_place(&worker->tile, job->frame, (int)index % columns, (int)index / columns);
    job->crew->kernels->outline_tile(worker, &job->map, job->sample);
}

static void find_rows(void *context, size_t begin, size_t end, int thread) {
    (void)thread;
    const Job *job = context;
    job->crew->kernels->outline_rows(&job->map, job->frame, (int)begin, (int)end);
    for (int y = (int)begin; job->sample + 1 == job->sample_count && y < (int)end; y++) {
        const uint8_t *counts = job->map.counts + outline_place(&job->map, 0, y);
        Pixel *row = picture_row(&job->frame->picture, y);
        for (int x = 0; x < job->frame->view.width; x++)
            if (counts[x])
                row[x] = pixel_over(row[x], (Colour){0.04F, 0.04F, 0.05F, 0.9F},
                                    (float)counts[x] / (float)job->sample_count);
    }
}

// With anti-aliasing, each sample finds outlines of its own.
bool outlines_draw(const Crew *crew, const Frame *frame, OutlineRoom *room) {
    Frame bare = *frame;
    bare.light_map = NULL;
    Job job = {crew, &bare, .map.pitch = (size_t)frame->view.width + 3 * (size_t)OUTLINE_MARGIN,
               .sample_count = frame->def->anti_aliased ? SAMPLE_COUNT : 1};
    size_t count = job.map.pitch * ((size_t)frame->view.height + 2 * (size_t)OUTLINE_MARGIN),
           bytes = count * (3 * sizeof(float) + 1);
    if (!ARRAY_RESERVE(room->memory, room->capacity, bytes)) return false;
    memset(room->memory, 0, bytes);
    job.map.nearness = (float *)(void *)room->memory;
    job.map.labels = (int32_t *)(void *)(job.map.nearness + count);
    job.map.normals = job.map.labels + count;
    job.map.counts = (uint8_t *)(job.map.normals + count);
    for (; job.sample < job.sample_count && !progress_cancelled(frame->def->progress); job.sample++) {
        pool_run(crew->pool, (size_t)frame->draws->tile_columns * frame->draws->tile_rows, note_tile, &job);
        pool_run_ranges(crew->pool, (size_t)frame->view.height, ROWS_PER_TASK, find_rows, &job);
    }
    return true;
}
