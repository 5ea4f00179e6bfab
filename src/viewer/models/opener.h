// Which files are shown: opening, browsing a folder, reloading and watching.
#pragma once

#include "viewer/messages.h"
#include "viewer/models/loader.h"
#include "viewer/models/watch.h"

// It must stay where it is.
typedef struct {
    Settings settings; // for the next model
    ModelPaths paths;  // the last that were asked for, even if they could not be opened
    Loader loader;
    double asked_at;
    Watch watch;
    const Model *shown; // the last that was handed over
    bool has_opened;    // any model, and not only a likeness of one
    bool changes_warp;  // the next reload takes it from `settings`
    Messages *messages;
    bool named_a_folder; // first on the command line
} Opener;

// Starts to load what the settings name. What they point to must outlive the opener.
bool opener_init(Opener *opener, const Settings *settings, Messages *messages, Error *error);
// False if a reader is stuck: see loader_stop().
bool opener_release(Opener *opener);

void opener_open_scene(Opener *opener, BuiltinScene scene);
void opener_open_files(Opener *opener, const char *const *paths, size_t count);
void opener_browse(Opener *opener, int direction);
void opener_reload(Opener *opener);
// Reads the model that is shown again, moved by this field; an empty name moves nothing.
void opener_warp(Opener *opener, const char *name, double scale);
void opener_cancel(Opener *opener);
// Gives up any load, and goes on from a model that has been kept.
void opener_return_to(Opener *opener, const Model *model);

typedef enum { OPENED_NOTHING, OPENED_MODEL, OPENED_NEVER } Opened;

// Call this every frame, with the camera. A slow load hands over likenesses before its model. OPENED_NEVER
// means that there is nothing to show, and no hope of anything.
Opened opener_poll(Opener *opener, const Camera *camera, Model **model);
