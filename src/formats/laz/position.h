// A point's coordinates. A scanner moves in even steps, so x and y are predicted by a median of the last
// steps, and z by the last height of a like return.
#pragma once

#include "base/scalar.h"
#include "base/vec.h"
#include "formats/laz/residual.h"

// Five values in order. A new one pushes out the greatest or the least, whichever the last was far from.
typedef struct {
    int32_t values[5];
    bool drops_least;
} Median;

static inline void median_add(Median *median, int32_t value) {
    // One by one: a wide load of values that were just stored singly would wait for them to reach the cache.
    const volatile int32_t *from = median->values + median->drops_least;
    int32_t kept[4] = {from[0], from[1], from[2], from[3]};
    median->drops_least = median->drops_least ? median->values[2] < value : median->values[2] <= value;
    median->values[0] = int_min(kept[0], value);
    for (int i = 1; i < 4; i++) median->values[i] = int_max(kept[i - 1], int_min(kept[i], value));
    median->values[4] = int_max(kept[3], value);
}

typedef struct {
    Residuals residuals[3];
    Median steps[16][2];
    uint32_t heights[8];
} PositionCoder;

enum { POSITION_MODELS = 3 * RESIDUAL_MODELS };

// Moves the x and y at the start of `record`. `kind` sorts returns by their number and their pulse's count.
__attribute__((always_inline)) static inline void
decode_plan(Decoder *kept, PositionCoder *coder, uint32_t kind, bool is_single, uint8_t *record) {
    Decoder copy = *kept, *decoder = &copy;
#pragma GCC unroll 2
    for (int axis = 0; axis < 2; axis++) {
        uint32_t hint = axis ? (uint32_t)int_min((int)coder->residuals[0].width & ~1, 20) : 0;
        Median *median = &coder->steps[kind][axis];
        uint32_t step = (uint32_t)median->values[2] +
                        decode_residual(decoder, &coder->residuals[axis], 32, is_single + hint);
        median_add(median, (int32_t)step);
        uint8_t *coordinate = record + axis * sizeof step;
        memcpy(coordinate, &(uint32_t){SCALAR_AT(uint32_t, coordinate) + step}, sizeof step);
    }
    decoder_save(kept, decoder);
}

// Follows decode_plan().
__attribute__((always_inline)) static inline void decode_height(Decoder *kept, PositionCoder *coder,
                                                                int number, int count, uint8_t *record) {
    Decoder copy = *kept, *decoder = &copy;
    uint32_t hint =
        (uint32_t)int_min((int)(coder->residuals[0].width + coder->residuals[1].width) / 2 & ~1, 18);
    uint32_t *height = &coder->heights[int_min(int_max(count - number, number - count), 7)];
    *height += decode_residual(decoder, &coder->residuals[2], 32, (count == 1) + hint);
    memcpy(record + 2 * sizeof *height, height, sizeof *height);
    decoder_save(kept, decoder);
}
