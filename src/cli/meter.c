#include "cli/meter.h"

#include "base/clock.h"
#include "base/output.h"

#include <string.h>

enum { BAR_WIDTH = 20 };

// In seconds. A nap is short, because the program waits for it to end before it exits.
static const double first_delay = 0.5, redraw_interval = 0.1, nap = 0.01;

// The cursor is left at the start of the line, so whatever is printed next takes its place.
static void draw(Meter *meter) {
    const char *step = meter->progress.step;
    if (!step) return;
    char count[48] = "", bar[BAR_WIDTH + 1] = "";
    if (meter->input_count > 1)
        snprintf(count, sizeof count, "%zu of %zu: ", meter->input + 1, (size_t)meter->input_count);
    double fraction = progress_fraction(&meter->progress);
    memset(bar, '#', (size_t)(fraction * BAR_WIDTH));
    meter->shown = true;
    fprintf(stderr, "[%-*s] %3d%% %s%s\033[K\r", BAR_WIDTH, bar, (int)(100 * fraction), count, step);
}

static void run(void *context) {
    Meter *meter = context;
    for (double next = clock_seconds() + first_delay; !meter->stopped; thread_sleep(nap)) {
        if (clock_seconds() < next) continue;
        draw(meter);
        next = clock_seconds() + redraw_interval;
    }
}

void meter_start(Meter *meter) {
    if (output_is_terminal(stderr)) meter->thread = thread_start(run, meter);
}

void meter_stop(Meter *meter) {
    meter->stopped = true;
    thread_join(meter->thread);
    meter->thread = NULL;
    meter_clear(meter);
}

void meter_clear(Meter *meter) {
    meter->progress.step = NULL;
    if (atomic_exchange(&meter->shown, false)) fputs("\033[K", stderr);
}
