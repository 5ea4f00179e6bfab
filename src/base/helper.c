// swoop's side. A helper is executed rather than forked, since a fork of a process with threads may find
// their locks held for ever, and would need the helper's libraries loaded here.
#include "base/helper_protocol.h"

#include "base/installation.h"
#include "base/memory.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

enum { CANCEL_CHECK_MS = 20 };

typedef struct {
    const HelperDef *def;
    char path[PATH_MAX];
    pid_t process;
    int socket;
    bool has_ended;
    int wait_status; // 0 if the host took it
} Helper;

// Returns an errno. Blocked and ignored signals are inherited, and would switch off the time limit. In a
// process group of its own, the helper is not hit by a Ctrl+C that the host means to survive.
static int spawn(Helper *helper, int socket) {
    sigset_t none, all;
    sigemptyset(&none);
    sigfillset(&all);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, &none);
    posix_spawnattr_setsigdefault(&attributes, &all);
    posix_spawnattr_setflags(&attributes,
                             POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF | POSIX_SPAWN_SETPGROUP);
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    int fault = posix_spawn_file_actions_adddup2(&actions, socket, STDIN_FILENO);
    if (!fault) fault = posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
    if (!fault) fault = posix_spawn_file_actions_adddup2(&actions, STDOUT_FILENO, STDERR_FILENO);
    char *arguments[] = {helper->path, NULL};
    if (!fault)
        fault = posix_spawn(&helper->process, helper->path, &actions, &attributes, arguments, environ);
    posix_spawn_file_actions_destroy(&actions);
    posix_spawnattr_destroy(&attributes);
    return fault;
}

static bool start(Helper *helper, Error *error) {
    if (!installation_find(helper->def->program, helper->path, error)) return false;
    int ends[2];
    int fault = socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) == 0 ? 0 : errno;
    if (!fault) {
        fault = spawn(helper, ends[1]);
        close(ends[1]);
        helper->socket = ends[0];
        if (fault) close(ends[0]);
    }
    return !fault || error_set(error, "cannot start %s: %s", helper->path, strerror(fault));
}

static void reap(Helper *helper, int options) {
    while (!helper->has_ended) {
        pid_t ended = waitpid(helper->process, &helper->wait_status, options);
        if (ended == 0) return;
        helper->has_ended = ended > 0 || errno != EINTR;
    }
}

// Sends for POLLOUT and receives for POLLIN. Fails if the helper ends first, or on cancelling. The socket
// alone cannot tell of its end: if the host forked as it started, a copy of the other side stays open.
static bool transfer(Helper *helper, short direction, void *bytes, size_t size) {
    for (size_t done = 0; done < size;) {
        if (progress_cancelled(helper->def->progress)) return false;
        char *at = (char *)bytes + done;
        ssize_t moved = direction == POLLOUT
                            ? send(helper->socket, at, size - done, MSG_DONTWAIT | MSG_NOSIGNAL)
                            : recv(helper->socket, at, size - done, MSG_DONTWAIT);
        if (moved > 0) {
            done += (size_t)moved;
            continue;
        }
        if (moved == 0 || errno != EAGAIN || helper->has_ended) return false;
        if (poll(&(struct pollfd){.fd = helper->socket, .events = direction}, 1, CANCEL_CHECK_MS) <= 0)
            reap(helper, WNOHANG);
    }
    return true;
}

static bool explain_silence(Helper *helper, bool has_started, Error *error) {
    if (progress_cancelled(helper->def->progress)) return error_set(error, "cancelled");
    reap(helper, 0);
    // That is how the kernel ends a process when the machine has no memory left.
    if (WIFSIGNALED(helper->wait_status) && WTERMSIG(helper->wait_status) == SIGKILL)
        return error_out_of_memory(error);
    if (!has_started)
        return error_set(error, "cannot start %s; a library of its own may be missing", helper->path);
    return error_set(error,
                     "%s crashed on it: either it is faulty, or it uses something that is not supported",
                     helper->def->name);
}

static bool converse(Helper *helper, Packet *request, Packet *reply, Error *error) {
    const HelperDef *def = helper->def;
    HelperReplyHeader header;
    if (!transfer(helper, POLLIN, &header, sizeof header)) return explain_silence(helper, false, error);
    // If it stops listening, its answer says why.
    if (transfer(helper, POLLOUT, &(HelperRequestHeader){def->limits, request->size},
                 sizeof(HelperRequestHeader)))
        transfer(helper, POLLOUT, request->bytes, request->size);
    packet_release(request);
    if (!transfer(helper, POLLIN, &header, sizeof header)) return explain_silence(helper, true, error);
    if (header.status == HELPER_TIMED_OUT)
        return error_set(error, "%s was still reading it after %" PRIu64 " s", def->name,
                         def->limits.cpu_seconds);
    bool has_succeeded = header.status == HELPER_SUCCEEDED;
    if (header.size > (has_succeeded ? def->limits.reply_bytes : sizeof error->message))
        return error_set(error, "%s made no sense of it", def->name);
    *reply = (Packet){.bytes = memory_array(header.size, 1), .size = header.size, .is_reading = true};
    if (!reply->bytes) return error_out_of_memory(error);
    if (!transfer(helper, POLLIN, reply->bytes, reply->size)) return explain_silence(helper, true, error);
    return has_succeeded || error_set(error, "%.*s", (int)reply->size, (const char *)reply->bytes);
}

bool helper_run(const HelperDef *def, Packet *request, Packet *reply, Error *error) {
    *reply = (Packet){0};
    Helper helper = {.def = def};
    bool ok = packet_finish(request, error) && start(&helper, error);
    if (ok) {
        ok = converse(&helper, request, reply, error);
        // Once it has been reaped, here or by the host, its number may be another process's.
        reap(&helper, WNOHANG);
        if (!ok && !helper.has_ended) kill(helper.process, SIGKILL);
        close(helper.socket);
        reap(&helper, 0);
    }
    packet_release(request);
    if (!ok) packet_release(reply);
    return ok;
}
