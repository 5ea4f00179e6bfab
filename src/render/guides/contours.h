// Lines of equal height, found in a picture's depths. So they suit any surface, and cost the same on all.
#pragma once

#include "base/pool.h"
#include "render/frame/picture.h"
#include "render/frame/view.h"

// At whole multiples of `step` along `up`. Every fifth is bolder.
void contours_draw(double step, Vec3 up, const View *view, Pool *pool, const Picture *picture);
