// What the jobs without a window share, from one input to the next, and how they report.
#pragma once

#include "base/folder.h"
#include "cli/camera_path.h"
#include "cli/destinations.h"
#include "cli/meter.h"
#include "cli/status.h"
#include "viewport/report.h"
#include "viewport/viewport.h"

#include <jansson.h>

typedef struct {
    const Settings *settings;
    PathList inputs; // with each folder replaced by the models in it
    Destinations destinations;
    char first_crs[CRS_NAME_SIZE]; // that --info has reported
    Pool *pool;
    Viewport *viewport; // NULL unless a picture is wanted
    Picture picture;
    CameraPath path; // without views unless one was given
    Meter meter;
    bool has_warned;
} Batch;

// The batch must stay where it is, and must be closed even if this fails.
bool batch_open(Batch *batch, const Settings *settings, Error *error);
void batch_close(Batch *batch);

// Fills in the inputs. A folder that yields none is reported, and does not stop the rest.
Status batch_list_inputs(Batch *batch);

// Prints the error and returns `status`.
Status batch_fail(Batch *batch, Status status, const Error *error);
void batch_warn(Batch *batch, const char *message);
// Warns of what the scene has noted since the last time.
void batch_warn_of_scene(Batch *batch, const char *name, Scene *scene);

// Prints the object as one line of standard output, with reals to so many digits, and frees it. NULL stands
// for having run out of memory.
bool batch_print(Batch *batch, json_t *object, int digits, Error *error);
