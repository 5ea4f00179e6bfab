// --info
#pragma once

#include "cli/batch.h"

// Prints the figures of the chosen moment and parts. `name` is its file's path, or the built-in scene's name.
bool info_print(Batch *batch, Scene *scene, const char *name, Error *error);

// Prints a line for each part that is shown.
bool info_list_parts(Batch *batch, Scene *scene, Error *error);
