#include "cli/bench.h"

#include "base/clock.h"
#include "base/memory.h"

typedef struct {
    int count;
    double *seconds; // of each frame
    double total_seconds, posing_seconds;
    FrameStats sums;
} Timings;

static bool time_frame(Batch *batch, PreparedScene *prepared, const FrameRequest *request, Timings *timings,
                       Error *error) {
    double start = clock_seconds();
    scene_pose(prepared->scene, request->clip, request->seconds, batch->pool);
    timings->posing_seconds += clock_seconds() - start;
    FrameStats stats;
    if (!viewport_render(batch->viewport, prepared, request, &batch->picture, &stats, error)) return false;
    double seconds = clock_seconds() - start;

    timings->seconds[timings->count++] = seconds;
    timings->total_seconds += seconds;
    for (int step = 0; step < FRAME_STEP_COUNT; step++) timings->sums.seconds[step] += stats.seconds[step];
    timings->sums.clusters += stats.clusters;
    timings->sums.primitives += stats.primitives;
    return true;
}

static bool time_frames(Batch *batch, PreparedScene *prepared, const FrameRequest *first, Timings *timings,
                        Error *error) {
    int count = batch->settings->bench;
    progress_begin(&batch->meter.progress, "timing", (uint64_t)count);
    bool ok = viewport_render(batch->viewport, prepared, first, &batch->picture, NULL, error);

    // Like the window, a frame fills in the depth only for the grid. The last must, to be saved.
    float *depth = batch->picture.depth;
    FrameRequest request = *first;
    for (int i = 1; ok && i <= count; i++) {
        batch->picture.depth = i == count ? depth : NULL;
        request.frame.camera =
            i == count ? first->frame.camera : camera_turned(&first->frame.camera, 2 * PI * i / count);
        request.seconds = first->seconds + (double)i / TICKS_PER_SECOND;
        ok = time_frame(batch, prepared, &request, timings, error);
        progress_advance(&batch->meter.progress, 1);
    }
    batch->picture.depth = depth;
    return ok;
}

static json_t *summarise(const Batch *batch, Timings *timings, double load_seconds) {
    int count = timings->count;
    qsort(timings->seconds, (size_t)count, sizeof *timings->seconds, compare_doubles);
    double median = (timings->seconds[(count - 1) / 2] + timings->seconds[count / 2]) / 2;

    json_t *stages = json_pack("{sf}", "animation", 1000 * timings->posing_seconds / count);
    for (int step = 0; step < FRAME_STEP_COUNT; step++)
        json_object_set_new(stages, frame_step_names[step],
                            json_real(1000 * timings->sums.seconds[step] / count));

    // clang-format off
    return json_pack("{sf sf sf sf si si ss sf so sI sI}",
        "mean_ms", 1000 * timings->total_seconds / count,
        "median_ms", 1000 * median,
        "max_ms", 1000 * timings->seconds[count - 1],
        "load_ms", 1000 * load_seconds,
        "frames", count,
        "threads", pool_size(batch->pool),
        "simd", simd_names[viewport_simd(batch->viewport)],
        "peak_mib", memory_peak_mib(),
        "stages_ms", stages,
        "clusters", (json_int_t)(timings->sums.clusters / count),
        "primitives", (json_int_t)(timings->sums.primitives / count));
    // clang-format on
}

bool bench_run(Batch *batch, PreparedScene *prepared, const FrameRequest *request, double load_seconds,
               Error *error) {
    Timings timings = {.seconds = memory_array((size_t)batch->settings->bench, sizeof(double))};
    if (!timings.seconds) return error_out_of_memory(error);
    // The window does not anti-alias a moving view.
    FrameRequest moving = *request;
    moving.frame.anti_aliased &= batch->settings->given[OPTION_ANTI_ALIASING];
    bool ok = time_frames(batch, prepared, &moving, &timings, error) &&
              batch_print(batch, summarise(batch, &timings, load_seconds), 5, error);
    free(timings.seconds);
    return ok;
}
