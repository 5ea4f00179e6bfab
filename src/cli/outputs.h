// The files that each picture of a run is written to. `name` is the input's, as for pattern_expand().
#pragma once

#include "cli/batch.h"
#include "cli/pattern.h"

// Below a folder that is searched recursively, {model} keeps the subfolders.
FileName outputs_name(const Batch *batch, const char *pattern, const char *name, int frame);

// Fails if an earlier input has the same files.
bool outputs_claim(Batch *batch, size_t input, const char *name, Error *error);
// Fails if a folder is missing, which is worth knowing before long work. It makes those subfolders.
bool outputs_check_folders(const Batch *batch, const char *name, Error *error);
// Whether --skip-existing lets this frame be left out.
bool outputs_are_done(const Batch *batch, const char *name, int frame);

// From the batch's picture: all but the picture of the differences.
bool outputs_write(Batch *batch, const Scene *scene, const FrameRequest *request, const char *name, int frame,
                   Error *error);
