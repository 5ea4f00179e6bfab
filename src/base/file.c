#include "base/file.h"

#include "base/memory.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

// Smaller files are copied, which costs little and leaves the process's signals alone.
enum { SMALLEST_MAPPED = 8 << 20, READ_STEP = 1 << 16 };

static bool system_error(Error *error) {
    return errno == ENOMEM ? error_out_of_memory(error) : error_set(error, "%s", strerror(errno));
}

void file_prefetch_ends(const char *path) {
    enum { HEAD_BYTES = 16 << 10, TAIL_BYTES = 8 << 10 };
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode)) return;
    int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NOCTTY | O_NONBLOCK);
    if (descriptor < 0) return;
    posix_fadvise(descriptor, 0, HEAD_BYTES, POSIX_FADV_WILLNEED);
    if (status.st_size > TAIL_BYTES)
        posix_fadvise(descriptor, status.st_size - TAIL_BYTES, TAIL_BYTES, POSIX_FADV_WILLNEED);
    close(descriptor);
}

bool file_check_size(uint64_t size, uint64_t max_bytes, Error *error) {
    if (max_bytes == 0 || size <= max_bytes) return true;
    return error_set(error, "larger than the size limit of %.5g MiB", (double)max_bytes / (1 << 20));
}

static bool read_to_end(File *file, int descriptor, size_t expected, uint64_t max_bytes, Error *error) {
    uint8_t *bytes = NULL;
    size_t size = 0, capacity = 0;
    bool ok = ARRAY_RESERVE(bytes, capacity, expected + READ_STEP) || error_out_of_memory(error);
    while (ok) {
        ssize_t got = read(descriptor, bytes + size, capacity - size);
        if (got == 0) break;
        if (got < 0) {
            ok = errno == EINTR || system_error(error);
            continue;
        }
        size += (size_t)got;
        ok = file_check_size(size, max_bytes, error) &&
             (ARRAY_RESERVE(bytes, capacity, size + 1) || error_out_of_memory(error));
    }
    if (ok) *file = (File){.bytes = bytes, .size = size};
    if (!ok) free(bytes);
    return ok;
}

static bool check_not_written(int descriptor, size_t size, struct timespec modified, Error *error) {
    struct stat now;
    if (fstat(descriptor, &now) != 0) return system_error(error);
    return ((size_t)now.st_size == size && now.st_mtim.tv_sec == modified.tv_sec &&
            now.st_mtim.tv_nsec == modified.tv_nsec) ||
           error_set(error, "the file changed while it was being read");
}

bool file_check_unchanged(const File *file, Error *error) {
    if (!file->mapping) return true;
    return check_not_written(file->descriptor, file->size, file->modified, error) &&
           (!mapping_lost_bytes(file->mapping) || error_set(error, "part of the file could not be read"));
}

static bool map(File *file, int descriptor, const struct stat *status) {
    int kept = fcntl(descriptor, F_DUPFD_CLOEXEC, 0);
    Mapping *mapping = kept >= 0 ? mapping_open(kept, (size_t)status->st_size) : NULL;
    if (mapping)
        *file = (File){mapping_bytes(mapping), (size_t)status->st_size, mapping, kept, status->st_mtim};
    if (!mapping && kept >= 0) close(kept);
    return mapping;
}

static bool read_descriptor(File *file, int descriptor, FileDef def, Error *error) {
    struct stat status;
    if (fstat(descriptor, &status) != 0) return system_error(error);
    if (S_ISDIR(status.st_mode)) return error_set(error, "a folder, not a file");
    if (!S_ISREG(status.st_mode)) return read_to_end(file, descriptor, 0, def.max_bytes, error);
    size_t size = (size_t)status.st_size;
    if (!file_check_size(size, def.max_bytes, error)) return false;
    if (def.may_map && size * (def.companions + 1) >= SMALLEST_MAPPED &&
        lseek(descriptor, 0, SEEK_CUR) == 0 && map(file, descriptor, &status))
        return true;
    if (!read_to_end(file, descriptor, size, def.max_bytes, error)) return false;
    if (check_not_written(descriptor, size, status.st_mtim, error)) return true;
    file_close(file);
    return false;
}

static bool read_path(File *file, const char *path, FileDef def, Error *error) {
    int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NOCTTY);
    if (descriptor < 0) return system_error(error);
    bool ok = read_descriptor(file, descriptor, def, error);
    close(descriptor);
    return ok;
}

bool file_open(File *file, const char *path, FileDef def, Error *error) {
    *file = (File){0};
    if (strcmp(path, "-") == 0) return read_descriptor(file, STDIN_FILENO, def, error);
    struct stat status;
    if (stat(path, &status) == 0 && (S_ISCHR(status.st_mode) || S_ISBLK(status.st_mode)))
        return error_set(error, "a device, not a file"); // which may never end
    return read_path(file, path, def, error);
}

bool file_open_regular(File *file, const char *path, FileDef def, Error *error) {
    *file = (File){0};
    struct stat status;
    if (stat(path, &status) != 0) return system_error(error);
    if (!S_ISREG(status.st_mode)) return error_set(error, "not a regular file");
    // The kernel's own files pass for regular and empty, yet reading some of them never ends.
    return status.st_size == 0 || read_path(file, path, def, error);
}

void file_close(File *file) {
    if (file->mapping) {
        mapping_close(file->mapping);
        close(file->descriptor);
    } else {
        free((void *)file->bytes);
    }
    *file = (File){0};
}

void file_evict(const void *mapped_bytes, size_t size) {
    size_t lead = (uintptr_t)mapped_bytes % (size_t)sysconf(_SC_PAGESIZE);
    madvise((char *)mapped_bytes - lead, size + lead, MADV_DONTNEED);
}

bool file_is_regular(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode);
}

bool file_is_same(const char *path, const char *other) {
    struct stat a, b;
    return stat(path, &a) == 0 && stat(other, &b) == 0 && a.st_dev == b.st_dev && a.st_ino == b.st_ino;
}

char *path_make_absolute(const char *path) {
    char *folder = *path == '/' ? NULL : getcwd(NULL, 0), *joined = NULL;
    if (!folder) return strdup(path);
    if (asprintf(&joined, "%s/%s", folder, path) < 0) joined = NULL;
    free(folder);
    return joined;
}

const char *path_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

const char *path_extension(const char *path) {
    const char *dot = strrchr(path_name(path), '.');
    return dot ? dot + 1 : "";
}
