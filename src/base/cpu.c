#include "base/cpu.h"

#include "base/cgroup.h"

#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

const char *const simd_names[SIMD_COUNT] = {"auto", "scalar", "sse2", "avx2", "avx512", "neon"};

bool cpu_supports(Simd simd) {
#if defined(__x86_64__)
    bool has_avx2 =
        __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi") && __builtin_cpu_supports("bmi2");
    if (simd == SIMD_SSE2) return true;
    if (simd == SIMD_AVX2) return has_avx2;
    if (simd == SIMD_AVX512)
        return has_avx2 && __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512bw") &&
               __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512vl");
#elif defined(__aarch64__)
    if (simd == SIMD_NEON) return true;
#endif
    return simd == SIMD_AUTO || simd == SIMD_SCALAR;
}

Simd cpu_widest_simd(void) {
    Simd simd = SIMD_COUNT - 1;
    while (!cpu_supports(simd)) simd--;
    return simd;
}

static uint64_t group_quota(const char *root, const char *group) {
    long long quota[2], period[2];
    cgroup_read(root, group, "cpu.max", quota);
    if (quota[0] <= 0) {
        cgroup_read(root, group, "cpu.cfs_quota_us", quota);
        cgroup_read(root, group, "cpu.cfs_period_us", period);
        quota[1] = period[0];
    }
    return quota[0] > 0 && quota[1] > 0 ? (uint64_t)((quota[0] + quota[1] - 1) / quota[1]) : 0;
}

int cpu_quota(const char *root, const char *group) { return (int)cgroup_limit(root, group, group_quota); }

int cpu_count(void) {
    int cores = (int)sysconf(_SC_NPROCESSORS_ONLN);
#ifdef __linux__
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0) cores = CPU_COUNT(&allowed);
#endif
    return (int)cgroup_tighter(cores > 0 ? (uint64_t)cores : 1, cgroup_own_limit("cpu", group_quota));
}
