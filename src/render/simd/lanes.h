// What SSE2, AVX2 and NEON have in common: a mask is a vector of all ones or all zeros in each lane.
#pragma once

typedef float Floats __attribute__((vector_size(4 * LANES)));
typedef int32_t Ints __attribute__((vector_size(4 * LANES)));
typedef uint32_t Words __attribute__((vector_size(4 * LANES)));
typedef Ints Mask;

INLINE Mask floats_less(Floats a, Floats b) { return a < b; }
INLINE Mask floats_at_most(Floats a, Floats b) { return a <= b; }

INLINE Mask ints_equal(Ints a, Ints b) { return a == b; }
INLINE Mask mask_without(Mask mask, Mask removed) { return mask & ~removed; }

INLINE Floats floats_from_ints(Ints v) { return __builtin_convertvector(v, Floats); }

typedef struct {
    Floats x, y, z, w;
} Quads;
