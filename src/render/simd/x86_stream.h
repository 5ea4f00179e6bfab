// Stores that bypass the caches, which spares reading each line from memory only to overwrite it.
#pragma once

#include <emmintrin.h>

INLINE void stream_four(uint32_t *to, const uint32_t *from) {
    _mm_stream_si128((__m128i *)to, _mm_loadu_si128((const __m128i *)from));
}
INLINE void stream_finish(void) { _mm_sfence(); }
