// What the processor offers this process.
#pragma once

#include <stdbool.h>

typedef enum { SIMD_AUTO, SIMD_SCALAR, SIMD_SSE2, SIMD_AVX2, SIMD_AVX512, SIMD_NEON, SIMD_COUNT } Simd;

// "auto", "scalar", "sse2" and so on.
extern const char *const simd_names[SIMD_COUNT];

bool cpu_supports(Simd simd);
Simd cpu_widest_simd(void);

// The cores that this process may use: its affinity mask, less what a container's quota forbids.
int cpu_count(void);

// The tightest CPU quota, in cores rounded up, on the control group `group` (such as "/a/b") and its
// parents under the mount point `root`, in either version of the interface. 0 when there is none.
int cpu_quota(const char *root, const char *group);
