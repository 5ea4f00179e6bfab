#include "frontends/browser/server.h"

#include "base/lock.h"
#include "base/memory.h"
#include "base/shared_library.h"
#include "frontends/browser/admission.h"

#include <civetweb.h>
#include <stdio.h>
#include <string.h>

extern const unsigned char page_html[], page_js[];

// clang-format off
#define CIVETWEB_FUNCTIONS(X) \
    X(mg_init_library) X(mg_start) X(mg_stop) X(mg_get_server_ports) X(mg_get_header) X(mg_get_request_info) \
    X(mg_get_context) X(mg_get_user_data) X(mg_set_websocket_handler) X(mg_printf) X(mg_websocket_write)
// clang-format on

// A callback has only the library's functions to find its server with, so these cannot lie there.
static struct { CIVETWEB_FUNCTIONS(SHARED_POINTER) } web;

struct Server {
    struct mg_context *context;
    Admission admission;
    ServerListener listener;
    // `page` changes only under both, so a slow write does not hold up what the page says.
    Lock *writing, *listening;
    struct mg_connection *page;
    int port;
};

static Server *server_of(const struct mg_connection *connection) {
    return web.mg_get_user_data(web.mg_get_context(connection));
}

static const char *refusal_of(const struct mg_connection *connection) {
    return admission_refusal(&server_of(connection)->admission, web.mg_get_header(connection, "Host"),
                             web.mg_get_header(connection, "Origin"),
                             web.mg_get_request_info(connection)->query_string);
}

// Every path gives the page, so that a proxy may put a prefix before it. Returns the status, or 0 to go on to
// the WebSocket.
static int answer(struct mg_connection *connection) {
    const char *refusal = refusal_of(connection);
    if (!refusal && web.mg_get_header(connection, "Sec-WebSocket-Key")) return 0;
    static const char headers[] =
        "Connection: close\r\nCache-Control: no-store\r\nReferrer-Policy: no-referrer\r\n"
        "X-Content-Type-Options: nosniff\r\nContent-Security-Policy: default-src 'none'; "
        "script-src 'unsafe-inline'; style-src 'unsafe-inline'; img-src data:; connect-src 'self'\r\n";
    if (refusal)
        web.mg_printf(connection, "HTTP/1.1 403 Forbidden\r\nContent-Type: text/plain\r\n%s\r\n%s\n", headers,
                      refusal);
    else
        web.mg_printf(connection,
                      "HTTP/1.1 200 OK\r\nContent-Type: text/html; charset=utf-8\r\n%s\r\n%s<script "
                      "type=\"module\">%s</script>\n",
                      headers, (const char *)page_html, (const char *)page_js);
    return refusal ? 403 : 200;
}

static int refuse_socket(const struct mg_connection *connection, void *server) {
    (void)server;
    return refusal_of(connection) != NULL;
}

// With `writing` held.
static void change_page(Server *server, struct mg_connection *page) {
    lock_take(server->listening);
    server->page = page;
    server->listener.changes_page(server->listener.context, page != NULL);
    lock_give(server->listening);
}

static void welcome(struct mg_connection *connection, void *context) {
    Server *server = context;
    lock_take(server->writing);
    // Code 4000 tells the old page not to come back by itself.
    if (server->page)
        web.mg_websocket_write(server->page, MG_WEBSOCKET_OPCODE_CONNECTION_CLOSE, "\x0f\xa0", 2);
    change_page(server, connection);
    lock_give(server->writing);
}

static int hear(struct mg_connection *connection, int bits, char *bytes, size_t size, void *context) {
    enum { WHOLE = 0x80 };
    Server *server = context;
    lock_take(server->listening);
    bool goes_on =
        connection == server->page && (bits == (WHOLE | MG_WEBSOCKET_OPCODE_PONG) ||
                                       (bits == (WHOLE | MG_WEBSOCKET_OPCODE_TEXT) &&
                                        server->listener.hears(server->listener.context, bytes, size)));
    lock_give(server->listening);
    return goes_on;
}

static void part(const struct mg_connection *connection, void *context) {
    Server *server = context;
    lock_take(server->writing);
    if (connection == server->page) change_page(server, NULL);
    lock_give(server->writing);
}

static bool listen_on(Server *server, int port, Error *error) {
    char address[32];
    snprintf(address, sizeof address, "127.0.0.1:%d", port);
    // There is no document root, so no file can be served. A page that answers no pings is dropped.
    const char *options[] = {"listening_ports",
                             address,
                             "num_threads",
                             "64",
                             "request_timeout_ms",
                             "3000",
                             "tcp_nodelay",
                             "1",
                             "websocket_timeout_ms",
                             "5000",
                             "enable_websocket_ping_pong",
                             "yes",
                             NULL};
    web.mg_init_library(0);
    server->context = web.mg_start(&(struct mg_callbacks){.begin_request = answer}, server, options);
    struct mg_server_port bound;
    if (!server->context || web.mg_get_server_ports(server->context, 1, &bound) != 1)
        return error_set(error, "cannot listen on port %d; --serve=0 picks one that is free", port);
    server->port = bound.port;
    web.mg_set_websocket_handler(server->context, "**", refuse_socket, welcome, hear, part, server);
    return true;
}

Server *server_start(int port, const char *proxy, ServerListener listener, Error *error) {
    if (!shared_library_load(SWOOP_CIVETWEB_SONAME, CIVETWEB_FUNCTIONS(SHARED_NAME), &web, error))
        return NULL;
    Server *server = memory_zeroed(1, sizeof *server);
    if (server)
        *server = (Server){.listener = listener, .writing = lock_create(), .listening = lock_create()};
    if (server && server->writing && server->listening
            ? admission_init(&server->admission, proxy, error) && listen_on(server, port, error)
            : error_out_of_memory(error))
        return server;
    server_stop(server);
    return NULL;
}

void server_stop(Server *server) {
    if (!server) return;
    if (server->context) web.mg_stop(server->context);
    lock_destroy(server->writing);
    lock_destroy(server->listening);
    free(server);
}

int server_port(const Server *server) { return server->port; }
const char *server_token(const Server *server) { return server->admission.token; }

void server_send(Server *server, bool is_text, const void *bytes, size_t size) {
    lock_take(server->writing);
    if (server->page &&
        web.mg_websocket_write(server->page, is_text ? MG_WEBSOCKET_OPCODE_TEXT : MG_WEBSOCKET_OPCODE_BINARY,
                               bytes, size) < (int)size)
        change_page(server, NULL);
    lock_give(server->writing);
}
