// Reading the pieces of a file in parallel, when any of them may be faulty.
#pragma once

#include "formats/reader.h"

typedef bool ReadTask(void *context, size_t index, Error *error);

// Runs the tasks on the load's pool until one fails or the load is cancelled. The message is that of the
// earliest task to fail, so it does not depend on the number of threads.
bool tasks_run(const Source *source, size_t count, ReadTask *task, void *context, Error *error);
