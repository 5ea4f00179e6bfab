#include "viewer/viewer.h"

#include "base/memory.h"
#include "base/printable.h"
#include "viewer/loop.h"

int viewer_run(const Settings *settings, const Frontend *frontend) {
    memory_stay_lean();
    Error error;
    Loop loop;
    bool ok = loop_open(&loop, settings, frontend, &error);
    while (ok && !loop.app->quitting.done) ok = loop_run_frame(&loop, &error);
    if (!ok) printable_report("", error.message);
    int status = ok ? loop.app->quitting.status : 1;
    if (!loop_close(&loop)) _Exit(status);
    return status;
}
