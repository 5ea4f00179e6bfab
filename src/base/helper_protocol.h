// What passes over the socket that is a helper's standard input. It says HELPER_STARTED, is sent a
// HelperRequestHeader and the request, and then says how it ended.
#pragma once

#include "base/helper.h"

typedef struct {
    HelperLimits limits;
    uint64_t size;
} HelperRequestHeader;

// The exit status cannot say this: it is lost if the host ignores SIGCHLD, or reaps every child itself.
typedef enum { HELPER_STARTED, HELPER_SUCCEEDED, HELPER_FAILED, HELPER_TIMED_OUT } HelperStatus;

typedef struct {
    uint64_t status;
    uint64_t size; // of what follows: the reply, or the message of a failure
} HelperReplyHeader;
