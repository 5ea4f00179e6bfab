#include "base/memory.h"

#include "base/cgroup.h"

#include <stdint.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>
#ifdef __GLIBC__
#include <malloc.h>
#endif

enum { SMALL_PAGE = 4096, HUGE_PAGE = 2 << 20 };

static bool array_bytes(size_t count, size_t size, size_t *bytes) {
    if (__builtin_mul_overflow(count, size, bytes) || *bytes > PTRDIFF_MAX - CACHE_LINE) return false;
    if (*bytes == 0) *bytes = 1;
    return true;
}

static void *prefer_huge_pages(void *block, size_t bytes) {
#ifdef MADV_HUGEPAGE
    if (block && bytes >= 2 * (size_t)HUGE_PAGE) {
        // Advising whole pages, from the block's first to its last, keeps its mapping in one piece, which
        // realloc() needs to move it without a copy.
        size_t lead = (uintptr_t)block % SMALL_PAGE;
        madvise((char *)block - lead, bytes + lead, MADV_HUGEPAGE);
    }
#endif
    return block;
}

void *memory_array(size_t count, size_t size) {
    size_t bytes;
    return array_bytes(count, size, &bytes) ? prefer_huge_pages(malloc(bytes), bytes) : NULL;
}

void *memory_zeroed(size_t count, size_t size) {
    size_t bytes;
    return array_bytes(count, size, &bytes) ? prefer_huge_pages(calloc(bytes, 1), bytes) : NULL;
}

void *memory_aligned(size_t count, size_t size) {
    size_t bytes;
    if (!array_bytes(count, size, &bytes)) return NULL;
    bytes = (bytes + CACHE_LINE - 1) / CACHE_LINE * CACHE_LINE;
    return prefer_huge_pages(aligned_alloc(CACHE_LINE, bytes), bytes);
}

void *memory_sparse(size_t bytes) {
    void *block = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    return block == MAP_FAILED ? NULL : block;
}

void memory_sparse_free(void *block, size_t bytes) { munmap(block, bytes); }

void *memory_copy(const void *source, size_t count, size_t size) {
    void *copy = memory_array(count, size);
    if (copy && count) memcpy(copy, source, count * size);
    return copy;
}

bool memory_reserve(void *array_address, size_t *capacity, size_t needed, size_t size) {
    if (needed <= *capacity) return true;
    size_t count = *capacity + *capacity / 2 + 8;
    if (count < needed) count = needed;
    size_t bytes;
    if (!array_bytes(count, size, &bytes)) return false;
    void *array;
    memcpy(&array, array_address, sizeof array);
    array = prefer_huge_pages(realloc(array, bytes), bytes);
    if (!array) return false;
    memcpy(array_address, &array, sizeof array);
    *capacity = count;
    return true;
}

void memory_discard(void *start, size_t bytes) {
    size_t page = (size_t)sysconf(_SC_PAGESIZE), lead = -(uintptr_t)start % page;
    if (bytes >= lead + page) madvise((char *)start + lead, (bytes - lead) / page * page, MADV_DONTNEED);
}

void memory_trim(void) {
#ifdef __GLIBC__
    malloc_trim(0);
#endif
}

void memory_stay_lean(void) {
#ifdef __GLIBC__
    // Otherwise each thread's heap comes to keep up to 64 MiB at its end, where malloc_trim() does not reach.
    mallopt(M_TRIM_THRESHOLD, 1 << 20);
    mallopt(M_MMAP_THRESHOLD, 1 << 20);
#endif
}

double memory_peak_mib(void) {
    struct rusage usage;
    return getrusage(RUSAGE_SELF, &usage) == 0 ? (double)usage.ru_maxrss / 1024 : 0;
}

static uint64_t group_quota(const char *root, const char *group) {
    static const char *const names[] = {"memory.max", "memory.high", "memory.limit_in_bytes"};
    uint64_t limit = 0;
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        long long bytes[2];
        cgroup_read(root, group, names[i], bytes);
        limit = cgroup_tighter(limit, (uint64_t)bytes[0]);
    }
    return limit;
}

size_t memory_quota(const char *root, const char *group) { return cgroup_limit(root, group, group_quota); }

size_t memory_allowed(void) {
    uint64_t bytes = (uint64_t)sysconf(_SC_PHYS_PAGES) * (uint64_t)sysconf(_SC_PAGESIZE);
    struct rlimit space;
    if (getrlimit(RLIMIT_AS, &space) == 0) bytes = cgroup_tighter(bytes, space.rlim_cur);
    return cgroup_tighter(bytes, cgroup_own_limit("memory", group_quota));
}
