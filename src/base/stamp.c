#include "base/stamp.h"

#include "base/memory.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/stat.h>
#include <unistd.h>

Stamp stamp_of(const char *path) {
    struct stat status;
    if (stat(path, &status) != 0) return (Stamp){0};
    const uint64_t facts[] = {status.st_ino,          status.st_size,        status.st_mtim.tv_sec,
                              status.st_mtim.tv_nsec, status.st_ctim.tv_sec, status.st_ctim.tv_nsec};
    Stamp stamp = {.exists = true};
    for (size_t i = 0; i < COUNT_OF(facts); i++) stamp.digest = stamp.digest * 0x9e3779b97f4a7c15U + facts[i];
    return stamp;
}

bool stamp_has_writer(const char *path) {
#ifdef F_SETLEASE
    int file = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (file < 0) return false;
    // A read lease is refused while there is a writer. One that arrives before close() ends the lease makes
    // the kernel signal us, so ask for a signal that is ignored by default.
    bool refused =
        fcntl(file, F_SETSIG, SIGURG) == 0 && fcntl(file, F_SETLEASE, F_RDLCK) != 0 && errno == EAGAIN;
    close(file);
    return refused;
#else
    (void)path;
    return false;
#endif
}
