// Inspecting a model: the ruler, the section plane, faulty edges, and hiding parts.
#pragma once

#include "viewer/drawing/query.h"
#include "viewer/messages.h"
#include "viewer/view_state.h"

typedef struct {
    Vec3 points[2], true_points[2]; // the latter without any exaggeration
    int count;
} Ruler;

typedef struct {
    Ruler ruler;
    bool show_defects;
} Tools;

// `pick` is of the point under the cursor, for the actions that use one. Other actions are ignored.
void tools_run(Tools *tools, ViewState *state, Action action, const Answer *pick, Messages *messages);
