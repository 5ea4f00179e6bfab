#include "frontends/browser/admission.h"

#include <errno.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>
#include <sys/random.h>

enum { TOKEN_LENGTH = 32 };

bool admission_init(Admission *admission, const char *proxy, Error *error) {
    uint8_t bytes[TOKEN_LENGTH / 2];
    if (getentropy(bytes, sizeof bytes) != 0)
        return error_set(error, "cannot draw a token: %s", strerror(errno));
    for (size_t i = 0; i < sizeof bytes; i++) snprintf(admission->token + 2 * i, 3, "%02x", bytes[i]);
    admission->proxy = proxy;
    return true;
}

// With any port, since a tunnel may have its own.
static bool names(const char *authority, const char *host) {
    if (!host || strncasecmp(authority, host, strlen(host)) != 0) return false;
    const char *port = authority + strlen(host);
    return !*port || (*port == ':' && !port[1 + strspn(port + 1, "0123456789")]);
}

// It takes as long wherever a guess goes wrong.
static bool holds_token(const Admission *admission, const char *query) {
    const char *given = query ? strstr(query, "token=") : NULL;
    if (!given || strcspn(given + 6, "&") != TOKEN_LENGTH) return false;
    int differences = 0;
    for (int i = 0; i < TOKEN_LENGTH; i++) differences |= given[6 + i] ^ admission->token[i];
    return differences == 0;
}

const char *admission_refusal(const Admission *admission, const char *host, const char *origin,
                              const char *query) {
    // A stranger's name that has been made to resolve to loopback still shows here.
    if (!host || !(names(host, "127.0.0.1") || names(host, "localhost") || names(host, "[::1]") ||
                   names(host, admission->proxy)))
        return "This host is not allowed. Behind a proxy, name it with --serve-host.";
    const char *from = origin ? strstr(origin, "://") : NULL;
    if (origin && !(from && (strcasecmp(from + 3, host) == 0 || names(from + 3, admission->proxy))))
        return "This origin is not allowed. Behind a proxy, name it with --serve-host.";
    return holds_token(admission, query) ? NULL
                                         : "Open the whole address that swoop printed, with its token.";
}
