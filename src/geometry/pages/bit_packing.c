#include "geometry/pages/bit_packing.h"

#include "base/scalar.h"

#include <string.h>

// A byte with the width in bits, and then the least value.
enum { HEAD_BYTES = 1 + sizeof(int32_t) };

// Values go in pairs where two fit a word from any bit of a byte, which halves the chain of dependent steps.
enum { WIDEST_PAIRED = 28 };

typedef struct {
    uint8_t *to;
    uint64_t word;
    unsigned filled; // bits of it
} BitWriter;

static inline void write_bits(BitWriter *writer, uint64_t value, unsigned width) {
    writer->word |= value << writer->filled;
    writer->filled += width;
    memcpy(writer->to, &writer->word, sizeof writer->word);
    writer->to += writer->filled / 8;
    writer->word >>= writer->filled & ~7U;
    writer->filled %= 8;
}

uint8_t *bits_pack(uint8_t *to, const int32_t *restrict values, size_t count) {
    int32_t least = values[0], greatest = values[0];
    for (size_t i = 0; i < count; i++) {
        least = values[i] < least ? values[i] : least;
        greatest = values[i] > greatest ? values[i] : greatest;
    }
    uint32_t base = (uint32_t)least, range = (uint32_t)greatest - base;
    unsigned width = range ? 32 - (unsigned)__builtin_clz(range) : 0;
    *to = (uint8_t)width;
    memcpy(to + 1, &base, sizeof base);
    BitWriter writer = {to + HEAD_BYTES, 0, 0};
    if (width == 0) return writer.to;
    size_t i = 0;
    for (; width <= WIDEST_PAIRED && i + 1 < count; i += 2)
        write_bits(&writer,
                   ((uint32_t)values[i] - base) | (uint64_t)((uint32_t)values[i + 1] - base) << width,
                   2 * width);
    for (; i < count; i++) write_bits(&writer, (uint32_t)values[i] - base, width);
    return writer.to + (writer.filled > 0);
}

const uint8_t *bits_unpack(const uint8_t *from, const uint8_t *end, int32_t *restrict values, size_t count) {
    if (!from || end - from < HEAD_BYTES) return NULL;
    size_t width = *from, size = (count * width + 7) / 8;
    uint32_t base = SCALAR_AT(uint32_t, from + 1);
    from += HEAD_BYTES;
    if (width > 32 || size > (size_t)(end - from)) return NULL;
    uint64_t mask = ((uint64_t)1 << width) - 1;
    for (size_t i = 0, bit = 0; i < count; i++, bit += width)
        values[i] = (int32_t)(base + (uint32_t)(SCALAR_AT(uint64_t, from + bit / 8) >> bit % 8 & mask));
    return from + size;
}
