// The limits that a container sets, through Linux's control groups in either version of their interface.
#pragma once

#include <stdint.h>

// What one group allows, or 0 for no limit. `group` is such as "/a/b", under the mount point `root`.
typedef uint64_t GroupLimit(const char *root, const char *group);

// Reads up to two numbers from one of a group's files. Those that are absent, or are words, become 0.
void cgroup_read(const char *root, const char *group, const char *name, long long numbers[2]);

// The tightest limit on a group and its parents.
uint64_t cgroup_limit(const char *root, const char *group, GroupLimit *limit_of);
// The same for this process, and a controller such as "cpu".
uint64_t cgroup_own_limit(const char *controller, GroupLimit *limit_of);

static inline uint64_t cgroup_tighter(uint64_t limit, uint64_t other) {
    return other > 0 && (limit == 0 || other < limit) ? other : limit;
}
