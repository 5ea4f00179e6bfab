// How far an integer lies from its prediction: first how many bits that takes, and then those bits.
#pragma once

#include "formats/laz/arithmetic.h"

enum { RESIDUAL_CONTEXTS = 22, RESIDUAL_MODELS = RESIDUAL_CONTEXTS + 32 };

// Zeroed, it is ready.
typedef struct {
    SymbolModel *widths[RESIDUAL_CONTEXTS]; // the caller chooses among these by what it knows already
    SymbolModel *high_bits[32];             // for each width
    BitModel smallest;
    uint32_t width; // of the last, which foretells that of the next coordinate
} Residuals;

// For integers of 16 or 32 `bits`, in which the sum with the prediction wraps around. Width k holds the
// residuals from -(2^k - 1) to -2^(k-1) and from 2^(k-1) + 1 to 2^k, and width 0 holds 0 and 1.
__attribute__((always_inline)) static inline uint32_t decode_residual(Decoder *decoder, Residuals *residuals,
                                                                      uint32_t bits, uint32_t context) {
    enum { MODELLED_BITS = 8 }; // any below those are noise
    uint32_t width = residuals->width = decode_symbol(decoder, &residuals->widths[context], bits + 1);
    if (width == 0) return decode_bit(decoder, &residuals->smallest);
    if (width == 32) return 1U << 31;
    uint32_t noise = width > MODELLED_BITS ? width - MODELLED_BITS : 0;
    uint32_t code = decode_symbol(decoder, &residuals->high_bits[width], 1U << (width - noise));
    if (noise) code = code << noise | decode_bits(decoder, noise);
    return code + 1 - (code >> (width - 1) ? 0 : 1U << width);
}
