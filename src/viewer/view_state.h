// What the user is looking at and how: all that the next frame follows from.
#pragma once

#include "viewer/drawing/passes.h"
#include "viewer/models/model.h"

typedef struct {
    Model *model;         // NULL until the first has loaded
    FrameRequest request; // as the user has changed it; its size is the display's
    Engine chosen_engine; // to go back to after the angular projection, which takes rays
    bool scale_bar;
    bool paused;
    bool effects; // ambient occlusion and shadows when still
} ViewState;

// These two leave the model that was shown to the caller.
void view_state_begin(ViewState *state, Model *model);
// For the same files read again: what the user has chosen stays.
void view_state_continue(ViewState *state, Model *model);

// The same after a likeness of the model. What the user has not changed is taken from the fuller model.
void view_state_fill_in(ViewState *state, Model *model);

static inline bool view_state_is_animating(const ViewState *state) {
    return state->model && state->model->scene->animator_count > 0 && !state->paused;
}

// The rest need a model.

// With the quality that a still view ends at.
FrameRequest view_state_best(const ViewState *state);

PassPlan view_state_plan(const ViewState *state);
// The mapping from the scene to the next picture.
View view_state_view(const ViewState *state);
