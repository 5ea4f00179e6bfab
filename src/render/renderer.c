// One frame: list the draws, draw the tiles in parallel, then any effect that needs the whole picture.
#include "render/renderer.h"

#include "base/clock.h"
#include "base/memory.h"
#include "render/pipeline/effects.h"

const char *const frame_step_names[FRAME_STEP_COUNT] = {"serial", "geometry", "visibility", "shading",
                                                        "effects"};

enum { ROWS_PER_TASK = 16 };

struct Renderer {
    Pool *pool;
    Simd simd;
    const Kernels *kernels;
    DrawList draws;

    Ramp ramps[RAMP_COUNT];
    float *depth; // for effects that need it when the caller does not
    size_t depth_capacity;
    Worker *workers[]; // one for each thread of the pool
};

static const Kernels *kernels_for(Simd simd) {
#if defined(__x86_64__)
    if (simd == SIMD_SSE2) return &kernels_sse2;
    if (simd == SIMD_AVX2) return &kernels_avx2;
    if (simd == SIMD_AVX512) return &kernels_avx512;
#elif defined(__aarch64__)
    if (simd == SIMD_NEON) return &kernels_neon;
#endif
    (void)simd;
    return &kernels_scalar;
}

Renderer *renderer_create(Pool *pool, Simd simd, Error *error) {
    if (!cpu_supports(simd)) {
        error_set(error, "this processor does not have %s", simd_names[simd]);
        return NULL;
    }
    Renderer *renderer = memory_zeroed(1, sizeof *renderer + (size_t)pool_size(pool) * sizeof(Worker *));
    bool complete = renderer != NULL;
    if (complete) {
        renderer->pool = pool;
        renderer->simd = simd == SIMD_AUTO ? cpu_widest_simd() : simd;
        renderer->kernels = kernels_for(renderer->simd);
        for (RampKind kind = 0; kind < RAMP_COUNT; kind++) ramp_init(&renderer->ramps[kind], kind, 0, 1);
    }
    for (int i = 0; complete && i < pool_size(pool); i++) {
        renderer->workers[i] = worker_create();
        complete = renderer->workers[i] != NULL;
    }
    if (complete) return renderer;
    renderer_destroy(renderer);
    error_out_of_memory(error);
    return NULL;
}

void renderer_destroy(Renderer *renderer) {
    if (!renderer) return;
    for (int i = 0; i < pool_size(renderer->pool); i++) worker_destroy(renderer->workers[i]);
    draw_list_release(&renderer->draws);
    free(renderer->depth);
    free(renderer);
}

Simd renderer_simd(const Renderer *renderer) { return renderer->simd; }

// A frame in the making.
typedef struct {
    Renderer *renderer;
    Frame frame;

    FrameStats stats;
    double lap_start;
} Job;

// Counts the time since the last lap towards a step.
static double lap(Job *job, FrameStep step) {
    double now = clock_seconds(), seconds = now - job->lap_start;
    job->stats.seconds[step] += seconds;
    job->lap_start = now;
    return seconds;
}

static bool prepare(Job *job, const Snapshot *snapshot, const FrameDef *def, Picture picture, Error *error) {
    Pool *pool = job->renderer->pool;
    DrawList *draws = &job->renderer->draws;
    job->lap_start = clock_seconds();
    job->frame = frame_create(snapshot, def, draws, picture);
    job->frame.ramps = job->renderer->ramps;
    lap(job, FRAME_STEP_SERIAL);

    if (!draw_list_prepare(draws, snapshot, def, &job->frame.view, pool)) return error_out_of_memory(error);
    lap(job, FRAME_STEP_GEOMETRY);
    draw_list_sort(draws, snapshot->instance_count);
    lap(job, FRAME_STEP_SERIAL);
    if (!draw_list_assign_tiles(draws, &job->frame.view, pool)) return error_out_of_memory(error);

    lap(job, FRAME_STEP_GEOMETRY);
    frame_plan(&job->frame);
    return true;
}

static void draw_tile(void *context, size_t index, int thread) {
    const Job *job = context;
    if (progress_cancelled(job->frame.def->progress)) return;
    double start = clock_seconds();
    // From the middle row outwards. The cheap tiles tend to come last, and leave no worker waiting long.
    int columns = job->frame.draws->tile_columns, turn = (int)index / columns;
    int row = job->frame.draws->tile_rows / 2 + (turn % 2 ? -(turn + 1) / 2 : turn / 2);
    Worker *worker = job->renderer->workers[thread];
    tile_place(&worker->tile, &job->frame, (int)index % columns, row);
    job->renderer->kernels->draw_tile(worker);
    worker->busy_seconds += clock_seconds() - start;
}

// Fails when out of memory.
static bool draw_tiles(Job *job) {
    Renderer *renderer = job->renderer;
    int workers = pool_size(renderer->pool);
    for (int i = 0; i < workers; i++) {
        renderer->workers[i]->tile.stats = (FrameStats){0};
        renderer->workers[i]->busy_seconds = 0;
        renderer->workers[i]->blender.out_of_memory = false;
    }
    pool_run(renderer->pool, (size_t)renderer->draws.tile_columns * renderer->draws.tile_rows, draw_tile,
             job);

    // Each tile goes through both steps, so the wall time is shared out as the workers' own time was.
    double busy = 0, visibility = 0;
    bool complete = true;
    for (int i = 0; i < workers; i++) {
        const Tile *tile = &renderer->workers[i]->tile;
        complete &= !renderer->workers[i]->blender.out_of_memory;
        busy += renderer->workers[i]->busy_seconds;
        visibility += tile->stats.seconds[FRAME_STEP_VISIBILITY];
        job->stats.clusters += tile->stats.clusters;
        job->stats.primitives += tile->stats.primitives;
    }
    double moved = lap(job, FRAME_STEP_SHADING) * (busy > 0 ? visibility / busy : 0);
    job->stats.seconds[FRAME_STEP_SHADING] -= moved;
    job->stats.seconds[FRAME_STEP_VISIBILITY] += moved;
    return complete;
}

static void light_eye_dome(void *context, size_t begin, size_t end, int worker) {
    (void)worker;
    const Job *job = context;
    job->renderer->kernels->eye_dome_rows(&job->frame, (int)begin, (int)end);
}

static bool ensure_depth(Job *job, Error *error) {
    Renderer *renderer = job->renderer;
    Picture *picture = &job->frame.picture;
    if (picture->depth) return true;
    if (!ARRAY_RESERVE(renderer->depth, renderer->depth_capacity, (size_t)picture->width * picture->height))
        return error_out_of_memory(error);
    picture->depth = renderer->depth;
    job->frame.needs_hits = true;
    return true;
}

bool renderer_draw(Renderer *renderer, const Snapshot *snapshot, const FrameDef *def, const Picture *picture,
                   FrameStats *stats, Error *error) {
    Job job = {.renderer = renderer};
    if (!prepare(&job, snapshot, def, *picture, error)) return false;
    bool eye_dome = renderer->draws.contents & HOLDS_UNLIT_CLOUD &&
                    (def->look.shading == SHADING_AUTO || def->look.shading == SHADING_PBR);
    if (eye_dome && !ensure_depth(&job, error)) return false;
    LightMap *light_map = NULL;
    if (effects_are_wanted(&job.frame)) {
        job.frame.light_map = light_map =
            effects_make_light_map(&(Crew){renderer->pool, renderer->kernels, renderer->workers}, &job.frame);
        if (!light_map) return error_out_of_memory(error);
        lap(&job, FRAME_STEP_EFFECTS);
    }
    bool complete = draw_tiles(&job);
    light_map_destroy(light_map);
    if (!complete) return error_out_of_memory(error);
    if (progress_cancelled(def->progress)) return error_set(error, "cancelled");
    if (eye_dome)
        pool_run_ranges(renderer->pool, (size_t)picture->height, ROWS_PER_TASK, light_eye_dome, &job);
    lap(&job, FRAME_STEP_EFFECTS);
    if (stats) *stats = job.stats;
    return true;
}

bool renderer_pick(Renderer *renderer, const Snapshot *snapshot, const FrameDef *def, int width, int height,
                   int x, int y, Pick *pick) {
    if (x < 0 || x >= width || y < 0 || y >= height) return false;
    FrameDef centre_only = *def;
    centre_only.anti_aliased = centre_only.ambient_occlusion = centre_only.shadows = false;
    Job job = {.renderer = renderer};
    Error error;
    if (!prepare(&job, snapshot, &centre_only, (Picture){.width = width, .height = height}, &error))
        return false;
    Worker *worker = renderer->workers[0];
    tile_place(&worker->tile, &job.frame, x / TILE_WIDTH, y / TILE_HEIGHT);
    renderer->kernels->draw_tile(worker);

    int place = TILE_PLACE(x % TILE_WIDTH, y % TILE_HEIGHT);
    if (!worker->shows_anything || worker->hits.nearness[place] == NEARNESS_NONE) return false;
    const View *view = &job.frame.view;
    *pick = (Pick){view_unproject(view, x + 0.5, y + 0.5, view_depth(view, worker->hits.nearness[place])),
                   renderer->draws.order[worker->hits.ranks[place]]};
    return true;
}
