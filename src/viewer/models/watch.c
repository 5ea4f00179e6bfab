#include "viewer/models/watch.h"

#include "base/stamp.h"

static const double settle_seconds = 0.25;

static Stamp stamp_of_all(const PathList *files) {
    Stamp all = {.exists = true};
    for (size_t i = 0; i < files->count; i++) {
        Stamp stamp = stamp_of(files->paths[i]);
        all = (Stamp){all.exists && stamp.exists, all.digest * 31 + stamp.digest};
    }
    return all;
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
    return stamp.exists && stamp.digest != watch->read && now - watch->seen_since >= settle_seconds;
}
