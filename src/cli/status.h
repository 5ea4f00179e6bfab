// The process's exit status.
#pragma once

typedef enum {
    STATUS_DONE,
    STATUS_FAILED,   // a file could not be read or written
    STATUS_USAGE,    // the command line or the config file is wrong
    STATUS_DIFFERENT // the picture is not the reference
} Status;

// Of several outcomes, a failure counts for more than a difference.
static inline Status status_worse(Status a, Status b) {
    return a == STATUS_DONE || (b != STATUS_DONE && b < a) ? b : a;
}
