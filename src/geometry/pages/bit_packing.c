#include "geometry/pages/bit_packing.h"

#include "base/scalar.h"

#include <string.h>

// A byte with the width in bits, and then the least value.
enum { HEAD_BYTES = 1 + sizeof(int32_t) };

// So many fit a word from any bit of a byte. Narrow values are moved four or two at a time.
enum { GROUP_BITS = 56 };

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

// These two go on from value `first` for as long as there is a whole group, and return where they stop.
__attribute__((always_inline)) static inline size_t write_groups(BitWriter *writer, const int32_t *values,
                                                                 size_t first, size_t count, uint32_t base,
                                                                 unsigned width, unsigned group) {
    for (; group * width <= GROUP_BITS && first + group <= count; first += group) {
        uint64_t word = 0;
        for (size_t i = group; i-- > 0;) word = word << width | ((uint32_t)values[first + i] - base);
        write_bits(writer, word, group * width);
    }
    return first;
}

__attribute__((always_inline)) static inline size_t read_groups(const uint8_t *from, int32_t *restrict values,
                                                                size_t first, size_t count, size_t width,
                                                                unsigned group) {
    uint64_t mask = ((uint64_t)1 << width) - 1;
    for (; group * width <= GROUP_BITS && first + group <= count; first += group) {
        uint64_t word = SCALAR_AT(uint64_t, from + first * width / 8) >> first * width % 8;
        for (size_t i = 0; i < group; i++, word >>= width) values[first + i] = (int32_t)(word & mask);
    }
    return first;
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
    size_t done = write_groups(&writer, values, 0, count, base, width, 4);
    done = write_groups(&writer, values, done, count, base, width, 2);
    write_groups(&writer, values, done, count, base, width, 1);
    return writer.to + (writer.filled > 0);
}

const uint8_t *bits_unpack(const uint8_t *from, const uint8_t *end, int32_t *restrict values, size_t count) {
    if (!from || end - from < HEAD_BYTES) return NULL;
    size_t width = *from, size = (count * width + 7) / 8;
    uint32_t base = SCALAR_AT(uint32_t, from + 1);
    from += HEAD_BYTES;
    if (width > 32 || size > (size_t)(end - from)) return NULL;
    size_t done = read_groups(from, values, 0, count, width, 4);
    done = read_groups(from, values, done, count, width, 2);
    read_groups(from, values, done, count, width, 1);
    for (size_t i = 0; i < count; i++) values[i] = (int32_t)((uint32_t)values[i] + base);
    return from + size;
}
