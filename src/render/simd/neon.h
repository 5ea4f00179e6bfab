// The vector layer for 64-bit Arm. scalar.h documents the functions.
#pragma once

#include <arm_neon.h>

#define LANES 4
#include "render/simd/lanes.h"

INLINE uint32_t mask_bits(Mask mask) { return (uint32_t)vaddvq_s32(mask & (Ints){1, 2, 4, 8}); }
INLINE Ints ints_select(Mask mask, Ints yes, Ints no) { return vbslq_s32((uint32x4_t)mask, yes, no); }
// NEON's own minimum and maximum treat NaN and signed zeros differently from the reference.
INLINE Floats floats_min(Floats a, Floats b) { return vbslq_f32(vcltq_f32(a, b), a, b); }
INLINE Floats floats_max(Floats a, Floats b) { return vbslq_f32(vcgtq_f32(a, b), a, b); }
INLINE Floats floats_sqrt(Floats v) { return vsqrtq_f32(v); }
INLINE Floats floats_floor(Floats v) { return vrndmq_f32(v); }
INLINE Ints ints_round(Floats v) { return vcvtnq_s32_f32(v); }

INLINE Quads transpose(Quads q) {
    float32x4_t xz_low = vzip1q_f32(q.x, q.z), xz_high = vzip2q_f32(q.x, q.z);
    float32x4_t yw_low = vzip1q_f32(q.y, q.w), yw_high = vzip2q_f32(q.y, q.w);
    return (Quads){vzip1q_f32(xz_low, yw_low), vzip2q_f32(xz_low, yw_low), vzip1q_f32(xz_high, yw_high),
                   vzip2q_f32(xz_high, yw_high)};
}

#include "render/simd/four_lanes.h"
