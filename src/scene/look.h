// The choices of how a scene is drawn, which a scene file may suggest and the user may override.
#pragma once

#include "scene/colour.h"

#include <stdbool.h>

typedef enum { ENGINE_RASTER, ENGINE_SPAN, ENGINE_RAY, ENGINE_COUNT } Engine;
typedef enum {
    PROJECTION_PERSPECTIVE,
    PROJECTION_ORTHOGRAPHIC,
    PROJECTION_ANGULAR,
    PROJECTION_COUNT
} Projection;
typedef enum { STYLE_SOLID, STYLE_EDGES, STYLE_WIREFRAME, STYLE_POINTS, STYLE_COUNT } Style;

typedef enum {
    SHADING_AUTO, // PBR for physical materials, studio lights for the rest, eye-dome lighting for bare points
    SHADING_FLAT,
    SHADING_SMOOTH,
    SHADING_PBR,
    SHADING_LAMP,
    SHADING_NORMALS,
    SHADING_UNLIT,
    SHADING_SUN,      // a fixed light, and brightness that falls with depth
    SHADING_OVERHANG, // red where a face would need support in a printer
    SHADING_COUNT
} Shading;

typedef enum {
    BACKFACE_VISIBLE,
    BACKFACE_HIDDEN,
    BACKFACE_AUTO, // hidden for materials that the file marks as single-sided
    BACKFACE_COUNT
} Backface;

// As flags and scene files spell them.
extern const char *const engine_names[ENGINE_COUNT];
extern const char *const projection_names[PROJECTION_COUNT];
extern const char *const style_names[STYLE_COUNT];
extern const char *const shading_names[SHADING_COUNT];
extern const char *const backface_names[BACKFACE_COUNT];

typedef struct {
    Engine engine;
    Projection projection; // angular is always drawn by the ray engine
    Style style;
    Shading shading;
    Backface backface;
    Colour background;  // alpha 0 for none
    Colour wire_colour; // of the wireframe and points styles, unlit; alpha 0 to shade them like the surface
    float light_intensity;
} Look;

Look look_default(void);
