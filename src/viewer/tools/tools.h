// Inspecting a model: the ruler, the section plane, faulty edges, and hiding parts.
#pragma once

#include "viewer/drawing/query.h"
#include "viewer/messages.h"
#include "viewer/view_state.h"

// Lines and lone points are too thin to hit exactly, so a miss tries so many pixels to each side.
enum { PICK_REACH = 4 };

// Whose values the last mark shows.
typedef struct {
    bool is_known;
    uint32_t mesh, part;
    PickedValues fields;
    SnapKind snapped;
    Circle circle;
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
    bool is_wall; // the ruler's one stretch is a thickness
} Tools;

// For another model, or for the same one read again.
void tools_begin(Tools *tools, const ViewState *state, bool is_reloaded);

// What is drawn over the window's picture, and into a screenshot.
Figure tools_figure(const Tools *tools, const ViewState *state);

// What a mark at this place of the picture must ask.
Query tools_mark_query(const Tools *tools, const ViewState *state, Action action, double x, double y,
                       double text_scale);

// To a thousandth, with the zeros that a drawing would have.
LengthText diameter_text(const Circle *circle, const char *unit);

// `pick` is of the point under the cursor, for the actions that use one. Other actions are ignored.
void tools_run(Tools *tools, ViewState *state, Action action, const Answer *pick, Messages *messages);
