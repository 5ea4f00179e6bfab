// Shows what a mark would snap to. It asks on a thread of its own, so no event waits for it.
#pragma once

#include "viewer/tools/tools.h"

#include "viewer/drawing/query.h"
#include "viewer/models/poser.h"
#include "viewer/view_state.h"
#include "viewport/figure/widgets.h"
#include "viewport/frame_request.h"

#include <stdbool.h>
#include <stdint.h>

// Zeroed, it is idle. It must stay where it is.
typedef struct {
    Querier querier; // started when it is first needed
    double cursor[2], moved_at;
    bool is_due;
    uint32_t edits;
    const Poser *poser;
    FrameRequest request; // all these are what was last seen
    int mark_count;
    Answer answer; // without a hit if there is nothing to show
} Hover;

// Call this every frame, with a negative cursor where it points at nothing. Returns whether to paint again.
bool hover_update(Hover *hover, const Tools *tools, const ViewState *state, const double cursor[2],
                  double scale, double now);
void hover_draw(const Hover *hover, const ViewState *state, const Sheet *sheet);
void hover_release(Hover *hover);

static inline bool hover_is_busy(const Hover *hover) {
    return hover->is_due || querier_is_busy(&hover->querier);
}
