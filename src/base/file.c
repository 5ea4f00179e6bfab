#include "base/file.h"

#include "base/memory.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

// Smaller files are copied, which costs little and is safe from an editor that truncates them meanwhile.
enum { SMALLEST_MAPPED = 8 << 20, READ_STEP = 1 << 16 };

static bool system_error(Error *error) {
    return errno == ENOMEM ? error_out_of_memory(error) : error_set(error, "%s", strerror(errno));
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

static bool read_descriptor(File *file, int descriptor, FileDef def, Error *error) {
    struct stat status;
    if (fstat(descriptor, &status) != 0) return system_error(error);
    if (S_ISDIR(status.st_mode)) return error_set(error, "a folder, not a file");
    if (!S_ISREG(status.st_mode)) return read_to_end(file, descriptor, 0, def.max_bytes, error);
    size_t size = (size_t)status.st_size;
    if (!file_check_size(size, def.max_bytes, error)) return false;
    if (size < SMALLEST_MAPPED || def.may_change || lseek(descriptor, 0, SEEK_CUR) != 0)
        return read_to_end(file, descriptor, size, def.max_bytes, error);
    void *bytes = mmap(NULL, size, PROT_READ, MAP_PRIVATE, descriptor, 0);
    if (bytes == MAP_FAILED) return system_error(error);
    *file = (File){.bytes = bytes, .size = size, .mapped = true};
    return true;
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
    if (file->mapped) munmap((void *)file->bytes, file->size);
    if (!file->mapped) free((void *)file->bytes);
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

// `name` is the last component of `path`.
static bool match_name(const char *path, char *name) {
    if (access(path, F_OK) == 0) return true;
    char folder_path[PATH_MAX];
    snprintf(folder_path, sizeof folder_path, "%.*s.", (int)(name - path), path);
    DIR *folder = opendir(folder_path);
    if (!folder) return false;
    const struct dirent *entry = readdir(folder);
    while (entry && strcasecmp(entry->d_name, name) != 0) entry = readdir(folder);
    bool found = entry != NULL;
    if (found) memcpy(name, entry->d_name, strlen(name) + 1);
    closedir(folder);
    return found;
}

bool file_match_case(char *path, size_t known) {
    if (file_is_regular(path)) return true;
    char *name = path + known;
    for (char *slash; (slash = strchr(name, '/')); name = slash + 1) {
        *slash = '\0';
        bool found = match_name(path, name);
        *slash = '/';
        if (!found) return false;
    }
    return match_name(path, name) && file_is_regular(path);
}

const char *path_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

const char *path_extension(const char *path) {
    const char *dot = strrchr(path_name(path), '.');
    return dot ? dot + 1 : "";
}
