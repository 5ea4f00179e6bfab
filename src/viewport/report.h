// What there is to say about a scene, as JSON, for the command line and the library. The caller owns the
// results.
#pragma once

#include "scene/scene.h"

#include <jansson.h>
#include <math.h>

// The object of --info, for the scene as it is posed. It may add warnings to the scene. NULL on failure.
json_t *report_info(Scene *scene, const char *name, Pool *pool, Error *error);
// The objects of --list-parts. NULL when out of memory.
json_t *report_parts(const Scene *scene);
json_t *report_comparison(const Comparison *comparison);

// JSON has no infinity, so that is null.
static inline json_t *report_real(double value) { return isfinite(value) ? json_real(value) : json_null(); }
// A JSON string of any bytes, such as a path.
json_t *report_text(const char *text);
