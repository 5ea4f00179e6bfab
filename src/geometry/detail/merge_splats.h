// The coarser levels of splats: neighbours that are alike become the one Gaussian that has their moments.
#pragma once

#include "base/error.h"
#include "scene/splats.h"

// Only one thread may do this at a time. The levels that were finished stay, even on failure.
bool splats_merge_levels(Splats *splats, Pool *pool, const Progress *progress, Error *error);
