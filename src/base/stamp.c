#include "base/stamp.h"

#include "base/memory.h"

#include <sys/stat.h>

Stamp stamp_of(const char *path) {
    struct stat status;
    if (stat(path, &status) != 0) return (Stamp){0};
    const uint64_t facts[] = {status.st_ino,          status.st_size,        status.st_mtim.tv_sec,
                              status.st_mtim.tv_nsec, status.st_ctim.tv_sec, status.st_ctim.tv_nsec};
    Stamp stamp = {.exists = true};
    for (size_t i = 0; i < COUNT_OF(facts); i++) stamp.digest = stamp.digest * 0x9e3779b97f4a7c15U + facts[i];
    return stamp;
}
