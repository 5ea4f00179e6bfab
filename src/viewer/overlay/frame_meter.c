#include "viewer/overlay/frame_meter.h"

static const double reading_seconds = 0.5;

void frame_meter_add(FrameMeter *meter, double seconds, const FrameStats *stats, double now) {
    Tally *tally = &meter->counting;
    tally->frames++;
    tally->seconds += seconds;
    for (int step = 0; step < FRAME_STEP_COUNT; step++) tally->stats.seconds[step] += stats->seconds[step];
    if (meter->shown.frames > 0 && now - meter->shown_at < reading_seconds) return;
    *meter = (FrameMeter){.shown = *tally, .shown_at = now};
}

double frame_meter_rate(const FrameMeter *meter) {
    return meter->shown.seconds > 0 ? meter->shown.frames / meter->shown.seconds : 0;
}

double frame_meter_step_ms(const FrameMeter *meter, FrameStep step) {
    return 1000 * meter->shown.stats.seconds[step] / int_max(meter->shown.frames, 1);
}
