// An E57 file is cut into pages, each of which ends with a checksum. *Physical* offsets count those too, and
// *logical* ones do not.
#pragma once

#include "formats/reader.h"

enum { PAGE_BYTES = 1024, PAGE_PAYLOAD = PAGE_BYTES - 4 };

static inline uint64_t pages_logical(uint64_t physical) {
    return physical / PAGE_BYTES * PAGE_PAYLOAD + physical % PAGE_BYTES;
}
static inline uint64_t pages_physical(uint64_t logical) {
    return logical / PAGE_PAYLOAD * PAGE_BYTES + logical % PAGE_PAYLOAD;
}

// Fails unless the logical range lies in the file, on pages whose checksums are right.
bool pages_check(const InputFile *input, uint64_t start, uint64_t size, Error *error);
// From a range that has been checked.
void pages_copy(const InputFile *input, uint64_t start, size_t size, void *to);
