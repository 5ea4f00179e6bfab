// Keys that act once.
#pragma once

#include "viewer/app.h"

// Whether it acts at once, ahead of any events that are waiting: it needs nothing from them, or cancels.
bool commands_is_urgent(const App *app, Action action);
// What it needs to know, which commands_run() is then given. There must be a model.
Query commands_query(const App *app, const Event *event);
void commands_run(App *app, Action action, const Answer *answer);
