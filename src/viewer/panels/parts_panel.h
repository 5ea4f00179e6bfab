// The list of parts at the left of the window.
#pragma once

#include "viewer/input/event.h"
#include "viewer/input/keys.h"
#include "viewer/view_state.h"
#include "viewport/figure/typeface.h"
#include "viewport/figure/widgets.h"

#include <stdbool.h>
#include <stddef.h>

enum { ENTRY_SIZE = 128 };

typedef struct {
    bool is_shown;
    char search[ENTRY_SIZE];
    bool has_stepped;
    size_t stepped; // the row that the arrow keys go on from
    size_t top;     // the first row that is in sight
} PartsPanel;

// Empty unless it is shown.
Box parts_panel_box(const PartsPanel *panel, const ViewState *state, Cell cell);
void parts_panel_draw(const PartsPanel *panel, const ViewState *state, bool is_typing, const Sheet *sheet);

// After it has been opened, or the model or the search has changed. It closes if there is no memory for it.
void parts_panel_list(PartsPanel *panel, Model *model);
// Brings a part into sight.
void parts_panel_reveal(PartsPanel *panel, const ViewState *state, Cell cell, size_t part);
// Selects the parts that the search has found, or with a `step` of 1 or -1 only the next or the one before.
void parts_panel_select_found(PartsPanel *panel, const ViewState *state, Cell cell, int step);

// For a press or the wheel within its box. Returns the action of a button, or ACTION_NONE.
Action parts_panel_use_mouse(PartsPanel *panel, const ViewState *state, Cell cell, const Event *event);
