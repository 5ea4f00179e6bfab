// Helper programs do work that needs a heavy library, or that may crash, spin or eat memory on bad input. One
// is started for each request, answers it and ends. This guards against accidents, not attacks: a helper has
// the same rights.
#pragma once

#include "base/packet.h"
#include "base/progress.h"

typedef struct {
    uint64_t cpu_seconds;
    uint64_t working_bytes; // on top of its code and the request
    uint64_t reply_bytes;
} HelperLimits;

typedef struct {
    const char *program; // for installation_find()
    const char *name;    // of what runs there, for messages
    HelperLimits limits;
    const Progress *progress; // cancelling it ends the helper
} HelperDef;

// Any thread may call this, whatever it does with signals. It releases the request. On success the reply is
// ready for reading, and for the caller to release.
bool helper_run(const HelperDef *def, Packet *request, Packet *reply, Error *error);

// The whole of a helper's main(). The task need free nothing.
typedef bool HelperTask(Packet *request, Packet *reply, Error *error);
_Noreturn void helper_serve(HelperTask *task);
