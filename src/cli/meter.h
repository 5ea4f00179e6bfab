// A line on the terminal that says how far a long job has come. Short jobs never show it.
#pragma once

#include "base/progress.h"
#include "base/thread.h"

#include <stddef.h>

// A zeroed meter takes progress but shows nothing. It must stay where it is while it runs.
typedef struct {
    Progress progress;
    _Atomic size_t input, input_count; // of a batch; the first input is 0
    atomic_bool shown, stopped;
    Thread *thread;
} Meter;

// Does nothing unless stderr is a terminal.
void meter_start(Meter *meter);
void meter_stop(Meter *meter);

// Clears the line, to print something else. It comes back with the next progress_begin().
void meter_clear(Meter *meter);
