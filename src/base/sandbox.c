#include "base/sandbox.h"

#include "base/memory.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum { CANCEL_CHECK_MS = 20, ALIGNMENT = 8 };

struct Sandbox {
    size_t size, used; // with this header
    bool is_finished;
    void *result;
    Error error;
};

static _Noreturn void finish(Sandbox *sandbox, void *result) {
    sandbox->result = result;
    sandbox->is_finished = true;
    _exit(0);
}

void *sandbox_keep(Sandbox *sandbox, const void *array, size_t count, size_t size) {
    if (!array) return NULL;
    size_t at = (sandbox->used + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
    if (count > (sandbox->size - at) / size) {
        error_set(&sandbox->error, "expands to more than %zu MiB, the limit for a file of its size",
                  sandbox->size >> 20);
        finish(sandbox, NULL);
    }
    sandbox->used = at + count * size;
    return memcpy((char *)sandbox + at, array, count * size);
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

static _Noreturn void run_child(const SandboxDef *def, Sandbox *sandbox) {
    const int fatal[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGXCPU, SIGINT, SIGTERM};
    for (size_t i = 0; i < COUNT_OF(fatal); i++) signal(fatal[i], SIG_DFL);
    int nowhere = open("/dev/null", O_WRONLY);
    if (nowhere >= 0) {
        dup2(nowhere, STDOUT_FILENO);
        dup2(nowhere, STDERR_FILENO);
    }
    lower_limit(RLIMIT_CORE, 0);
    lower_limit(RLIMIT_CPU, (rlim_t)def->cpu_seconds);
    size_t mapped = mapped_bytes();
    if (mapped) lower_limit(RLIMIT_AS, mapped + def->working_bytes);
    finish(sandbox, def->task(sandbox, def->context, &sandbox->error));
}

// `alive` is a pipe that closes when the child ends. Returns the signal that ended it, or 0.
static int wait_for(pid_t child, int alive, const Progress *progress) {
    while (poll(&(struct pollfd){.fd = alive, .events = POLLIN}, 1, CANCEL_CHECK_MS) <= 0) {
        if (!progress_cancelled(progress)) continue;
        kill(child, SIGKILL);
        break;
    }
    int status = 0;
    while (waitpid(child, &status, 0) < 0 && errno == EINTR) continue;
    return WIFSIGNALED(status) ? WTERMSIG(status) : 0;
}

static bool run(const SandboxDef *def, Sandbox *sandbox, Error *error) {
    int alive[2];
    if (pipe(alive) != 0) return error_set(error, "cannot start %s: %s", def->name, strerror(errno));
    fcntl(alive[1], F_SETFD, FD_CLOEXEC);
    pid_t child = fork();
    if (child == 0) run_child(def, sandbox);
    if (child < 0) error_set(error, "cannot start %s: %s", def->name, strerror(errno));
    close(alive[1]);
    int ending = child > 0 ? wait_for(child, alive[0], def->progress) : 0;
    close(alive[0]);
    if (child < 0) return false;
    if (sandbox->is_finished) return sandbox->result || error_set(error, "%s", sandbox->error.message);
    if (progress_cancelled(def->progress)) return error_set(error, "cancelled");
    if (ending == SIGKILL) return error_out_of_memory(error);
    if (ending == SIGXCPU)
        return error_set(error, "probably damaged: %s was still reading it after %d s", def->name,
                         (int)def->cpu_seconds);
    return error_set(error, "probably damaged: %s crashed on it", def->name);
}

Sandbox *sandbox_run(const SandboxDef *def, void **result, Error *error) {
    size_t size = (sizeof(Sandbox) + def->result_bytes + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
    // Only the pages that are written cost anything.
    Sandbox *sandbox =
        mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (sandbox == MAP_FAILED) {
        error_out_of_memory(error);
        return NULL;
    }
    *sandbox = (Sandbox){.size = size, .used = sizeof *sandbox};
    if (!run(def, sandbox, error)) {
        munmap(sandbox, size);
        return NULL;
    }
    *result = sandbox->result;
    return sandbox;
}

void sandbox_destroy(Sandbox *sandbox) {
    if (sandbox) munmap(sandbox, sandbox->size);
}
