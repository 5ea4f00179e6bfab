// The keys for surveys: slabs, profiles and the clip box; the size of points; and a map's trimmings.
#pragma once

#include "viewer/tools/tools.h"

// Other actions are ignored.
void survey_run(Tools *tools, ViewState *state, Action action, Messages *messages);
