// The helper's side.
#include "base/helper_protocol.h"

#include "base/memory.h"

#include <fcntl.h>
#include <inttypes.h>
#include <signal.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <unistd.h>

// With swoop gone, or a person in its place, there is nobody to tell.
static void receive_or_exit(void *bytes, size_t size) {
    for (size_t done = 0; done < size;) {
        ssize_t got = recv(STDIN_FILENO, (char *)bytes + done, size - done, 0);
        if (got <= 0) _exit(1);
        done += (size_t)got;
    }
}

static void send_or_exit(const void *bytes, size_t size) {
    for (size_t done = 0; done < size;) {
        ssize_t sent = send(STDIN_FILENO, (const char *)bytes + done, size - done, MSG_NOSIGNAL);
        if (sent <= 0) _exit(1);
        done += (size_t)sent;
    }
}

static _Noreturn void finish(HelperStatus status, const void *bytes, size_t size) {
    signal(SIGXCPU, SIG_IGN);
    send_or_exit(&(HelperReplyHeader){status, size}, sizeof(HelperReplyHeader));
    send_or_exit(bytes, size);
    _exit(0);
}

static void on_time_limit(int number) {
    (void)number;
    finish(HELPER_TIMED_OUT, NULL, 0);
}

static void lower_limit(int resource, rlim_t value) {
    struct rlimit limit;
    if (getrlimit(resource, &limit) != 0 || value > limit.rlim_cur) return;
    limit.rlim_cur = value;
    setrlimit(resource, &limit);
}

// 0 where the system does not say.
static size_t mapped_bytes(void) {
    char text[64] = "";
    int descriptor = open("/proc/self/statm", O_RDONLY);
    bool is_known = descriptor >= 0 && read(descriptor, text, sizeof text - 1) > 0;
    if (descriptor >= 0) close(descriptor);
    return is_known ? strtoull(text, NULL, 10) * (size_t)sysconf(_SC_PAGESIZE) : 0;
}

static void impose(const HelperLimits *limits) {
    sigaction(SIGXCPU, &(struct sigaction){.sa_handler = on_time_limit}, NULL);
    lower_limit(RLIMIT_CORE, 0);
    lower_limit(RLIMIT_CPU, limits->cpu_seconds);
    size_t mapped = mapped_bytes();
    if (mapped) lower_limit(RLIMIT_AS, mapped + limits->working_bytes);
}

void helper_serve(HelperTask *task) {
    prctl(PR_SET_PDEATHSIG, SIGKILL); // so as not to outlive a swoop that is interrupted
    closefrom(STDERR_FILENO + 1);     // the host's, whose other ends may be waiting for them to close
    send_or_exit(&(HelperReplyHeader){HELPER_STARTED, 0}, sizeof(HelperReplyHeader));
    HelperRequestHeader header;
    receive_or_exit(&header, sizeof header);
    Packet request = {.bytes = memory_array(header.size, 1), .size = header.size, .is_reading = true};
    Packet reply = {0};
    Error error;
    bool ok = request.bytes || error_out_of_memory(&error);
    if (ok) receive_or_exit(request.bytes, request.size);
    impose(&header.limits);
    ok = ok && task(&request, &reply, &error) && packet_finish(&reply, &error) &&
         (reply.size <= header.limits.reply_bytes ||
          error_set(&error, "expands to more than %" PRIu64 " MiB, the limit for a file of its size",
                    header.limits.reply_bytes >> 20));
    if (ok) finish(HELPER_SUCCEEDED, reply.bytes, reply.size);
    finish(HELPER_FAILED, error.message, strlen(error.message));
}
