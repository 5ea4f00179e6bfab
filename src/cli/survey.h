// What the command line says of a survey besides its pictures.
#pragma once

#include "cli/batch.h"

// Prints a line of JSON for a comparison, and one for a measurement. A picture on standard output leaves no
// room for them.
bool survey_report(Batch *batch, const Scene *scene, const FrameRequest *request, Error *error);

// Writes the world file of a top view at true scale, beside the PNG at `path`. Other views get none.
bool survey_write_world_file(Batch *batch, const Scene *scene, const FrameRequest *request, const char *path,
                             Error *error);
