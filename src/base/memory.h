// Allocation of arrays. Every function checks for overflow, and free() releases what it returns.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdlib.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

enum { CACHE_LINE = 64 };

// NULL means out of memory, even for a count of zero. Large arrays ask for huge pages, which makes
// their first use several times faster.
void *memory_array(size_t count, size_t size);
void *memory_zeroed(size_t count, size_t size);
void *memory_aligned(size_t count, size_t size); // to CACHE_LINE
void *memory_copy(const void *source, size_t count, size_t size);

// Zeroed, aligned and in small pages, for a large block of which little may be used: the rest takes no
// memory.
void *memory_sparse(size_t bytes);
void memory_sparse_free(void *block, size_t bytes);

// Grows an array geometrically to hold `needed` elements. `array_address` points to the array's pointer.
// On failure the array is left as it was.
bool memory_reserve(void *array_address, size_t *capacity, size_t needed, size_t size);
#define ARRAY_RESERVE(array, capacity, needed) \
    ((needed) <= (capacity) || memory_reserve(&(array), &(capacity), needed, sizeof *(array)))

// Hands back the whole pages within part of an array, whose contents will not be read again.
void memory_discard(void *start, size_t bytes);
// Hands freed memory back to the system, after a stage that needed much of it.
void memory_trim(void);
// For a program that runs for long and starts many threads. It changes the allocator of the whole process.
void memory_stay_lean(void);
// The most memory that this process has had resident.
double memory_peak_mib(void);
// In bytes: the machine's memory, or less if a container or a limit on the address space says so.
size_t memory_allowed(void);
// The tightest limit on a control group and its parents, as in cgroup.h.
size_t memory_quota(const char *root, const char *group);
