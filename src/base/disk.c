#include "base/disk.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

bool disk_make_folder(const char *path) {
    char folder[PATH_MAX];
    snprintf(folder, sizeof folder, "%s", path);
    for (char *slash = folder; *slash && (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        mkdir(folder, 0700);
        *slash = '/';
    }
    return mkdir(folder, 0700) == 0 || errno == EEXIST;
}

int disk_create(char *path) {
    int descriptor = mkostemp(path, O_CLOEXEC);
    if (descriptor >= 0) flock(descriptor, LOCK_EX | LOCK_NB);
    return descriptor;
}

bool disk_is_abandoned(const char *path) {
    int descriptor = disk_open(path);
    bool is_free = descriptor >= 0 && flock(descriptor, LOCK_SH | LOCK_NB) == 0;
    disk_close(descriptor);
    return is_free;
}

int disk_open(const char *path) {
    int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK); // a pipe would wait
    struct stat status;
    if (descriptor < 0 || (fstat(descriptor, &status) == 0 && S_ISREG(status.st_mode))) return descriptor;
    close(descriptor);
    errno = EINVAL;
    return NO_DESCRIPTOR;
}

int disk_duplicate(int descriptor) { return fcntl(descriptor, F_DUPFD_CLOEXEC, 0); }

void disk_close(int descriptor) {
    if (descriptor >= 0) close(descriptor);
}

bool disk_read(int descriptor, uint64_t offset, void *bytes, size_t size) {
    for (size_t done = 0; done < size;) {
        ssize_t got = pread(descriptor, (char *)bytes + done, size - done, (off_t)(offset + done));
        if (got == 0) errno = ENODATA;
        if (got <= 0 && errno != EINTR) return false;
        if (got > 0) done += (size_t)got;
    }
    return true;
}

bool disk_write(int descriptor, uint64_t offset, const void *bytes, size_t size) {
    // Writing past this limit would raise a signal that ends the process.
    struct rlimit limit;
    if (getrlimit(RLIMIT_FSIZE, &limit) == 0 && offset + size > limit.rlim_cur) {
        errno = EFBIG;
        return false;
    }
    for (size_t done = 0; done < size;) {
        ssize_t put = pwrite(descriptor, (const char *)bytes + done, size - done, (off_t)(offset + done));
        if (put < 0 && errno != EINTR) return false;
        if (put > 0) done += (size_t)put;
    }
    return true;
}

void disk_start_writing(int descriptor, uint64_t offset, uint64_t size) {
#ifdef __linux__
    sync_file_range(descriptor, (off_t)offset, (off_t)size, SYNC_FILE_RANGE_WRITE);
#else
    (void)descriptor, (void)offset, (void)size;
#endif
}

static double seconds_of(struct timespec time) { return (double)time.tv_sec + (double)time.tv_nsec / 1e9; }

DiskFacts disk_facts(const char *path) {
    struct stat status;
    if (lstat(path, &status) != 0) return (DiskFacts){0};
    return (DiskFacts){(uint64_t)status.st_size, seconds_of(status.st_mtim)};
}

uint64_t disk_size(int descriptor) {
    struct stat status;
    return fstat(descriptor, &status) == 0 ? (uint64_t)status.st_size : 0;
}

void disk_touch(int descriptor) { futimens(descriptor, NULL); }

// Files take their times from the coarse clock, which lags behind the fine one.
double disk_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_REALTIME_COARSE, &now);
    return seconds_of(now);
}
