// What the jobs without a window share, from one input to the next, and how they report.
#pragma once

#include "base/folder.h"
#include "cli/meter.h"
#include "cli/status.h"
#include "settings/shot.h"

#include <jansson.h>

typedef struct {
    const Settings *settings;
    PathList inputs; // with each folder replaced by the models in it
    Pool *pool;
    Renderer *renderer; // NULL unless a picture is wanted
    Picture picture;
    Meter meter;
} Studio;

// The studio must stay where it is, and must be closed even if this fails.
bool studio_open(Studio *studio, const Settings *settings, Error *error);
void studio_close(Studio *studio);

// Fills in the inputs. A folder that yields none is reported, and does not stop the rest.
Status studio_list_inputs(Studio *studio);

// Poses the scene and draws the shot, guides and all, into the studio's picture. `stats` may be NULL.
bool studio_draw(Studio *studio, Stage *stage, const Shot *shot, FrameStats *stats, Error *error);

// Prints the error and returns `status`.
Status studio_fail(Studio *studio, Status status, const Error *error);
void studio_warn(Studio *studio, const char *message);

// Prints the object as one line of standard output, with reals to so many digits, and frees it. NULL stands
// for having run out of memory.
bool studio_print(Studio *studio, json_t *object, int digits, Error *error);

// A JSON string of any bytes, such as a path.
json_t *studio_json_text(const char *text);
