// Something of everything, with surfaces that coincide so that ties matter.
#pragma once

#include "support/set.h"

Set crowd_create(int width, int height);
// The numbers go through cameras, shadings, styles, projections, sections and translucent things.
void crowd_choose_view(Set *set, int view);
