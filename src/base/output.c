#include "base/output.h"

#include "base/interrupt.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static bool write_and_close(FILE *file, OutputWriter *writer, const void *context) {
    bool written = writer(file, context);
    int cause = errno;
    if (fclose(file) != 0) return false;
    errno = cause;
    return written;
}

// With its last slash.
static int folder_length(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? (int)(slash + 1 - path) : 0;
}

// In the folder of `path`, because renaming is atomic only within one file system.
static FILE *create_temporary(const char *path, char name[PATH_MAX]) {
    for (int attempt = 0;; attempt++) {
        if (snprintf(name, PATH_MAX, "%.*s.swoop-%d-%d", folder_length(path), path, getpid(), attempt) >=
            PATH_MAX) {
            errno = ENAMETOOLONG;
            return NULL;
        }
        FILE *file = fopen(name, "wbx");
        if (file || errno != EEXIST) return file;
    }
}

// `old` describes the file that is there now, if any.
static bool write_and_rename(const char *path, const struct stat *old, OutputWriter *writer,
                             const void *context) {
    char temporary[PATH_MAX];
    FILE *file = create_temporary(path, temporary);
    if (!file) return false;
    if (old) fchmod(fileno(file), old->st_mode & 0777);
    if (write_and_close(file, writer, context) && rename(temporary, path) == 0) return true;
    int cause = errno;
    remove(temporary);
    errno = cause;
    return false;
}

static bool replace(const char *path, const struct stat *old, OutputWriter *writer, const void *context) {
    interrupt_hold();
    bool replaced = write_and_rename(path, old, writer, context);
    interrupt_allow();
    return replaced;
}

static bool write_in_place(const char *path, OutputWriter *writer, const void *context) {
    FILE *file = fopen(path, "wb");
    return file && write_and_close(file, writer, context);
}

// Whoever handed over the descriptor reads from it, and would not see a file that took its file's name.
static bool names_descriptor(const char *path) {
    return strcmp(path, "/dev/stdout") == 0 || strncmp(path, "/dev/fd/", strlen("/dev/fd/")) == 0;
}

static bool write_file(const char *path, OutputWriter *writer, const void *context) {
    struct stat old;
    if (stat(path, &old) != 0) return replace(path, NULL, writer, context);
    if (!S_ISREG(old.st_mode) || names_descriptor(path)) return write_in_place(path, writer, context);

    // A link keeps pointing to the file, and a file that may not be written may not be replaced either.
    char target[PATH_MAX];
    if (!realpath(path, target) || access(target, W_OK) != 0) return false;
    if (replace(target, &old, writer, context)) return true;
    // Sandboxes, such as those of thumbnailers, hand over one file in a folder that is closed.
    bool closed = errno == EACCES || errno == EPERM || errno == EROFS || errno == EBUSY;
    return closed && write_in_place(target, writer, context);
}

static bool cannot_write(const char *path, Error *error) {
    return error_set(error, "cannot write %s: %s", path, strerror(errno));
}

bool output_write(const char *path, OutputWriter *writer, const void *context, Error *error) {
    if (strcmp(path, "-") == 0)
        return (writer(stdout, context) && fflush(stdout) == 0) ||
               error_set(error, "cannot write to standard output: %s", strerror(errno));
    return write_file(path, writer, context) || cannot_write(path, error);
}

bool output_check_folder(const char *path, Error *error) {
    char folder[PATH_MAX];
    snprintf(folder, sizeof folder, "%.*s", folder_length(path), path);
    return !*folder || access(folder, F_OK) == 0 || cannot_write(path, error);
}

bool output_is_terminal(FILE *stream) { return isatty(fileno(stream)); }
