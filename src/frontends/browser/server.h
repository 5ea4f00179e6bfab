// The page and its WebSocket, through CivetWeb. One page at a time is served: a newer one takes over.
#pragma once

#include "base/error.h"

#include <stddef.h>

typedef struct Server Server;

// These are called from the server's threads, one at a time.
typedef struct {
    void (*changes_page)(void *context, bool is_connected);
    bool (*hears)(void *context, const char *bytes, size_t size); // false ends the connection
    void *context;
} ServerListener;

// Port 0 is any that is free. `proxy` is as in Admission.
Server *server_start(int port, const char *proxy, ServerListener listener, Error *error);
void server_stop(Server *server); // accepts NULL
int server_port(const Server *server);
const char *server_token(const Server *server);

// To the page, if there is one. If that has stalled, this takes some seconds and drops it.
void server_send(Server *server, bool is_text, const void *bytes, size_t size);
