// Inspecting a model: the ruler, the section plane, faulty edges, and hiding parts.
#pragma once

#include "viewer/drawing/query.h"
#include "viewer/messages.h"
#include "viewer/view_state.h"

// Whose values the last mark shows.
typedef struct {
    bool is_known;
    uint32_t mesh, part;
    PickedValues fields;
} MarkSource;

// The view that a profile has replaced.
typedef struct {
    bool is_kept;
    Camera camera;
    Look look;
    Section section;
    double thickness;
    Ruler ruler; // whose line would hide the profile
} BeforeProfile;

typedef struct {
    Ruler ruler;
    MarkSource source;
    BeforeProfile before_profile;
    Legend legend; // as it was last described
    bool show_defects;
} Tools;

// For another model, or for the same one read again.
void tools_begin(Tools *tools, const ViewState *state, bool is_reloaded);

// What is drawn over the window's picture, and into a screenshot.
Figure tools_figure(const Tools *tools, const ViewState *state);

// `pick` is of the point under the cursor, for the actions that use one. Other actions are ignored.
void tools_run(Tools *tools, ViewState *state, Action action, const Answer *pick, Messages *messages);
