// Who may see and steer the model. A server is shared, and any page in its user's browser can reach loopback.
#pragma once

#include "base/error.h"

typedef struct {
    char token[33];
    const char *proxy; // a host name that is allowed besides loopback's, or NULL
} Admission;

// Draws a fresh token.
bool admission_init(Admission *admission, const char *proxy, Error *error);

// The arguments are a request's, and NULL where it has none. Returns why it is refused, or NULL.
const char *admission_refusal(const Admission *admission, const char *host, const char *origin,
                              const char *query);
