// --reference
#pragma once

#include "cli/batch.h"

// Compares the batch's picture with a PNG and prints the difference. Reports its own failures.
Status compare_with_reference(Batch *batch, const char *path, Colour background, const char *name, int frame);
