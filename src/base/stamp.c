#include "base/stamp.h"

#include <sys/stat.h>

Stamp stamp_of(const char *path) {
    struct stat status;
    if (stat(path, &status) != 0) return (Stamp){0};
    const uint64_t facts[] = {status.st_ino,          status.st_size,        status.st_mtim.tv_sec,
                              status.st_mtim.tv_nsec, status.st_ctim.tv_sec, status.st_ctim.tv_nsec};
    return (Stamp){true, digest_add(0, facts, sizeof facts)};
}

uint64_t digest_add(uint64_t digest, const void *bytes, size_t size) {
    digest ^= 0xCBF29CE484222325U;
    // NOLINTNEXTLINE(clang-analyzer-core.UndefinedBinaryOperatorResult): it loses track of the bytes
    for (size_t i = 0; i < size; i++) digest = (digest ^ ((const uint8_t *)bytes)[i]) * 0x100000001B3U;
    return digest;
}
