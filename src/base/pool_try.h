// Parallel tasks of which any may fail.
#pragma once

#include "base/error.h"
#include "base/pool.h"
#include "base/progress.h"

typedef bool FallibleTask(void *context, size_t index, int worker, Error *error);

// As pool_run(), until a task fails or `progress`, which may be NULL, is cancelled. The message is that of
// the failed task with the lowest index, so it does not depend on the number of threads.
bool pool_try(Pool *pool, size_t count, FallibleTask *task, void *context, const Progress *progress,
              Error *error);
