#include "settings/settings.h"

Settings settings_default(void) {
    return (Settings){.scene = BUILTIN_WAVE,
                      .reference_local_threshold = 1,
                      .shard = {0, 1},
                      .zoom = 1,
                      .reference_threshold = 0.04,
                      .resolution = {1600, 800},
                      .view = VIEW_THREE_QUARTER,
                      .look = look_default(),
                      .point_scale = 1,
                      .overhang_angle = 45,
                      .opacity = 1,
                      .camera_index = -1,
                      .warp_scale = 1,
                      .colouring.scale.component = FIELD_MAGNITUDE,
                      .frames = 1,
                      .frame_rate = 30};
}
