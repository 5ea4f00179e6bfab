// The soft shadow that an overcast sky casts under the models, on a floor at their lowest point.
#pragma once

#include "render/renderer.h"

// For what `frame` shows. The shadow starts zeroed, and its texture is the caller's to release.
bool ground_shadow_draw(GroundShadow *shadow, Renderer *renderer, const Snapshot *snapshot,
                        const FrameDef *frame, Error *error);
