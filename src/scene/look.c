#include "scene/look.h"

const char *const engine_names[ENGINE_COUNT] = {"raster", "span", "ray"};
const char *const projection_names[PROJECTION_COUNT] = {"perspective", "orthographic", "angular"};
const char *const style_names[STYLE_COUNT] = {"solid", "edges", "wireframe", "points"};
const char *const shading_names[SHADING_COUNT] = {"auto",    "flat",  "smooth", "pbr",     "lamp",
                                                  "normals", "unlit", "sun",    "overhang"};
const char *const backface_names[BACKFACE_COUNT] = {"visible", "hidden", "auto"};

Look look_default(void) {
    return (Look){.backface = BACKFACE_AUTO, .background = {0.2F, 0.2F, 0.2F, 1}, .light_intensity = 1};
}
