// Runs code that may crash, spin or eat memory on bad input in a child process, where it harms nothing. It
// guards against accidents, not attacks: the child has the same rights.
#pragma once

#include "base/error.h"
#include "base/progress.h"

#include <stddef.h>

// Memory that both processes see at the same address, so that a result may hold pointers.
typedef struct Sandbox Sandbox;

// Runs in the child, which has only this thread. Returns a result that lies in the sandbox, or NULL.
typedef void *SandboxTask(Sandbox *sandbox, void *context, Error *error);

typedef struct {
    SandboxTask *task;
    void *context;
    const char *name; // of what runs, for messages
    size_t result_bytes;
    size_t working_bytes; // on top of what the process has mapped
    double cpu_seconds;
    const Progress *progress; // cancelling it ends the child
} SandboxDef;

// Returns NULL on failure. Otherwise `*result` lasts until sandbox_destroy().
Sandbox *sandbox_run(const SandboxDef *def, void **result, Error *error);
void sandbox_destroy(Sandbox *sandbox);

// For the task: copies an array into the sandbox. NULL stays NULL. If there is no room, the task ends here.
void *sandbox_keep(Sandbox *sandbox, const void *array, size_t count, size_t size);
