// What both generations of LAZ code alike: times, colours and plain bytes. Each coder starts zeroed, and
// turns the last point's bytes into the next point's.
#pragma once

#include "formats/laz/residual.h"

// Pulses come at a steady rate, but a file may mix several flight lines. So four series are followed at once.
typedef struct {
    SymbolModel *first_step, *multiple;
    Residuals residuals;
    struct {
        uint64_t time; // a double's bits
        uint32_t step, odd_steps;
    } series[4];
    uint32_t current, newest;
} TimeCoder;

// The old generation has symbols for a time that `may_repeat`; the layered one says so beforehand.
void decode_time(Decoder *decoder, TimeCoder *coder, bool may_repeat, uint8_t time[8]);

typedef struct {
    SymbolModel *changed, *bytes[6];
} ColourCoder;

void decode_colour(Decoder *decoder, ColourCoder *coder, uint8_t rgb[6]);
void decode_infrared(Decoder *decoder, ColourCoder *coder, uint8_t value[2]);

// Adds a modelled difference, wrapping around.
__attribute__((always_inline)) static inline void decode_byte(Decoder *decoder, SymbolModel **model,
                                                              uint8_t *byte) {
    *byte = (uint8_t)(*byte + decode_symbol(decoder, model, 256));
}

enum { TIME_MODELS = 2 + RESIDUAL_MODELS, COLOUR_MODELS = 7 };
