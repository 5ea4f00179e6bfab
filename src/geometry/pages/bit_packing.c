#include "geometry/pages/bit_packing.h"

#include "base/scalar.h"

#include <string.h>

// A byte with the width in bits, and then the least value.
enum { HEAD_BYTES = 1 + sizeof(int64_t) };
// A value may start at any bit of a byte, and must still lie within one word.
enum { WIDEST_PACKED = 56, UNPACKED = 64 };

uint8_t *bits_pack(uint8_t *to, const int64_t *restrict values, size_t count) {
    int64_t least = values[0], greatest = values[0];
    for (size_t i = 1; i < count; i++) {
        least = values[i] < least ? values[i] : least;
        greatest = values[i] > greatest ? values[i] : greatest;
    }
    uint64_t range = (uint64_t)greatest - (uint64_t)least;
    unsigned width = range ? 64 - (unsigned)__builtin_clzll(range) : 0;
    *to = (uint8_t)(width > WIDEST_PACKED ? UNPACKED : width);
    memcpy(to + 1, &least, sizeof least);
    to += HEAD_BYTES;
    if (width == 0) return to;
    if (width > WIDEST_PACKED)
        return (uint8_t *)memcpy(to, values, count * sizeof *values) + count * sizeof *values;

    uint64_t word = 0;
    unsigned filled = 0;
    for (size_t i = 0; i < count; i++) {
        word |= ((uint64_t)values[i] - (uint64_t)least) << filled;
        filled += width;
        memcpy(to, &word, sizeof word);
        to += filled / 8;
        word >>= filled & ~7U;
        filled %= 8;
    }
    return to + (filled > 0);
}

const uint8_t *bits_unpack(const uint8_t *from, const uint8_t *end, int64_t *restrict values, size_t count) {
    if (!from || end - from < HEAD_BYTES) return NULL;
    size_t width = *from, size = (count * width + 7) / 8;
    uint64_t least = SCALAR_AT(uint64_t, from + 1);
    from += HEAD_BYTES;
    if ((width > WIDEST_PACKED && width != UNPACKED) || size > (size_t)(end - from)) return NULL;
    if (width == UNPACKED) {
        memcpy(values, from, size);
        return from + size;
    }
    uint64_t mask = ((uint64_t)1 << width) - 1;
    for (size_t i = 0, bit = 0; i < count; i++, bit += width)
        values[i] = (int64_t)(least + (SCALAR_AT(uint64_t, from + bit / 8) >> bit % 8 & mask));
    return from + size;
}
