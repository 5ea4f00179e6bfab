// How far an integer lies from its prediction: first how many bits that takes, and then those bits.
#pragma once

#include "formats/laz/arithmetic.h"

enum { RESIDUAL_CONTEXTS = 22, RESIDUAL_MODELS = RESIDUAL_CONTEXTS + 32 };

// Zeroed, it is ready.
typedef struct {
    SymbolModel *widths[RESIDUAL_CONTEXTS]; // the caller chooses among these by what it knows already
    SymbolModel *high_bits[32];             // for each width
    uint32_t width;                         // of the last, which foretells that of the next coordinate
} Residuals;

// For integers of 16 or 32 `bits`, in which the sum with the prediction wraps around. Width k holds the
// residuals from -(2^k - 1) to -2^(k-1) and from 2^(k-1) + 1 to 2^k, and width 0 holds 0 and 1. Small widths
// come in no order that could be predicted, so no branch tells them apart.
__attribute__((always_inline)) static inline uint32_t decode_residual(Decoder *decoder, Residuals *residuals,
                                                                      uint32_t bits, uint32_t context) {
    enum { MODELLED_BITS = 8 }; // any below those are noise
    uint32_t width = residuals->width = decode_symbol(decoder, &residuals->widths[context], bits + 1);
    if (__builtin_expect(width == 32, 0)) return 1U << 31;
    SymbolModel **slot = &residuals->high_bits[width];
    if (__builtin_expect(!*slot, 0))
        *slot =
            width ? symbol_model_create(decoder->arena, 1U << (width < MODELLED_BITS ? width : MODELLED_BITS))
                  : bit_model_create(decoder->arena);
    uint32_t code = decode_by_model(decoder, *slot, (*slot)->bits, (*slot)->guess_shift);
    if (width > MODELLED_BITS)
        code = code << (width - MODELLED_BITS) | decode_bits(decoder, width - MODELLED_BITS);
    uint32_t count = 1U << width;
    return code + (width > 0) - (count & -(uint32_t)(code < count / 2));
}
