#include "viewer/models/watch.h"

#include "base/stamp.h"

static const double settle_seconds = 0.25;
// A program may keep a finished file open for ever.
static const double writer_timeout_seconds = 10;

static Stamp stamp_of_all(const PathList *files) {
    Stamp all = {.exists = true};
    for (size_t i = 0; i < files->count; i++) {
        Stamp stamp = stamp_of(files->paths[i]);
        all = (Stamp){all.exists && stamp.exists, all.digest * 31 + stamp.digest};
    }
    return all;
}

static bool any_has_writer(const PathList *files) {
    for (size_t i = 0; i < files->count; i++)
        if (stamp_has_writer(files->paths[i])) return true;
    return false;
}

Watch watch_begin(const PathList *files) {
    Stamp stamp = stamp_of_all(files);
    return (Watch){.read = stamp.digest, .seen = stamp.digest, .found = stamp.exists};
}

bool watch_poll(Watch *watch, const PathList *files, double now) {
    if (now < watch->next_look) return false;
    watch->next_look = now + WATCH_POLL_SECONDS / 2;
    Stamp stamp = stamp_of_all(files);
    if (stamp.digest != watch->seen) {
        watch->seen = stamp.digest;
        watch->seen_since = now;
    }
    double unchanged_for = now - watch->seen_since;
    if (!stamp.exists || stamp.digest == watch->read || unchanged_for < settle_seconds) return false;
    return unchanged_for >= writer_timeout_seconds || !any_has_writer(files);
}
