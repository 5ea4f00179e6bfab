// Averages of the frames' times that change slowly enough to be read.
#pragma once

#include "render/renderer.h"

typedef struct {
    int frames;
    double seconds; // from the start of each frame to when the next could begin
    FrameStats stats;
} Tally;

typedef struct {
    Tally shown, counting;
    double shown_at;
} FrameMeter;

// Only frames that are drawn count, so the figures stand while the view is still.
void frame_meter_add(FrameMeter *meter, double seconds, const FrameStats *stats, double now);
// Frames a second; 0 before the first.
double frame_meter_rate(const FrameMeter *meter);
double frame_meter_step_ms(const FrameMeter *meter, FrameStep step);
