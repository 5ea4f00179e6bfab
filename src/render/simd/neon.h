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
INLINE Floats floats_ceil(Floats v) { return vrndpq_f32(v); }
INLINE Ints ints_round(Floats v) { return vcvtnq_s32_f32(v); }

INLINE Ints pairs_dot(Ints a, Ints b) {
    return vpaddq_s32(vmull_s16(vget_low_s16((int16x8_t)a), vget_low_s16((int16x8_t)b)),
                      vmull_high_s16((int16x8_t)a, (int16x8_t)b));
}

INLINE void bytes_store(uint8_t *to, Ints v) {
    int8x8_t bytes = vmovn_s16(vcombine_s16(vmovn_s32(v), vmovn_s32(v)));
    memcpy(to, &bytes, LANES);
}

INLINE Ints bytes_translate(const uint8_t table[64], Ints v) {
    return (Ints)vqtbl4q_u8(vld1q_u8_x4(table), (uint8x16_t)v);
}

INLINE void stream_four(uint32_t *to, const uint32_t *from) { vst1q_u32(to, vld1q_u32(from)); }
INLINE void stream_finish(void) {}

INLINE Quads transpose(Quads q) {
    float32x4_t xz_low = vzip1q_f32(q.x, q.z), xz_high = vzip2q_f32(q.x, q.z);
    float32x4_t yw_low = vzip1q_f32(q.y, q.w), yw_high = vzip2q_f32(q.y, q.w);
    return (Quads){vzip1q_f32(xz_low, yw_low), vzip2q_f32(xz_low, yw_low), vzip1q_f32(xz_high, yw_high),
                   vzip2q_f32(xz_high, yw_high)};
}

#include "render/simd/four_lanes.h"
