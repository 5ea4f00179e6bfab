#include "base/cpu.h"

#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { PATH_BYTES = 1024 };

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

// Reads up to two numbers from a small file. Those that are absent, or are words, become 0.
static void read_numbers(const char *root, const char *group, const char *name, long numbers[2]) {
    char path[3 * PATH_BYTES], text[64] = "";
    snprintf(path, sizeof path, "%s%s/%s", root, group, name);
    FILE *file = fopen(path, "r");
    if (file) {
        if (!fgets(text, sizeof text, file)) text[0] = '\0';
        fclose(file);
    }
    char *rest;
    numbers[0] = strtol(text, &rest, 10);
    numbers[1] = strtol(rest, NULL, 10);
}

static int group_quota(const char *root, const char *group) {
    long quota[2], period[2];
    read_numbers(root, group, "cpu.max", quota);
    if (quota[0] <= 0) {
        read_numbers(root, group, "cpu.cfs_quota_us", quota);
        read_numbers(root, group, "cpu.cfs_period_us", period);
        quota[1] = period[0];
    }
    return quota[0] > 0 && quota[1] > 0 ? (int)((quota[0] + quota[1] - 1) / quota[1]) : 0;
}

static int tighter(int limit, int other) {
    return other > 0 && (limit == 0 || other < limit) ? other : limit;
}

int cpu_quota(const char *root, const char *group) {
    char folder[PATH_BYTES];
    snprintf(folder, sizeof folder, "%s", group);
    int cores = group_quota(root, folder);
    for (char *slash; (slash = strrchr(folder, '/'));) {
        *slash = '\0';
        cores = tighter(cores, group_quota(root, folder));
    }
    return cores;
}

// Each line of /proc/self/cgroup is ID:CONTROLLERS:GROUP, with no controllers in version 2.
static int own_quota(void) {
    FILE *file = fopen("/proc/self/cgroup", "r");
    if (!file) return 0;
    int cores = 0;
    for (char line[PATH_BYTES]; fgets(line, sizeof line, file);) {
        line[strcspn(line, "\n")] = '\0';
        const char *group = strstr(line, ":/");
        if (!group) continue;
        if (strstr(line, "::/")) cores = tighter(cores, cpu_quota("/sys/fs/cgroup", group + 1));
        if (strstr(line, ":cpu,") || strstr(line, "cpu:/"))
            cores = tighter(cores, cpu_quota("/sys/fs/cgroup/cpu", group + 1));
    }
    fclose(file);
    return cores;
}

int cpu_count(void) {
    int cores = (int)sysconf(_SC_NPROCESSORS_ONLN);
#ifdef __linux__
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0) cores = CPU_COUNT(&allowed);
#endif
    return tighter(cores > 0 ? cores : 1, own_quota());
}
