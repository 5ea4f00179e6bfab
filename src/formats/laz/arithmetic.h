// The adaptive arithmetic code that all of LAZ rests on (Said, "Introduction to Arithmetic Coding", 2004).
//
// The decoder holds an interval's length and the code's place within it. A model cuts the interval in
// proportion to how often it has seen each symbol; the piece that holds the code is the next symbol, and
// becomes the interval. Every rounding here is part of the format.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

enum { SYMBOL_BITS = 15, GUESS_BITS = 9, MOST_SYMBOLS = 516 };

// Models are made when they are first used, since a chunk needs few of the thousands that it may.
typedef struct {
    uint8_t *next, *end;
} ModelArena;

typedef struct {
    const uint8_t *bytes;
    size_t size, taken; // zeros are taken past the end, and counted
    uint32_t code, length;
    ModelArena *arena;
} Decoder;

// A symbol's piece of the interval.
typedef struct {
    uint16_t start; // in steps
    uint16_t count; // how often the symbol was seen
} Piece;

// The format has models of their own for single bits, which are coarser and learn by another rule. Here those
// are models of two symbols, so that the choice between the kinds takes no branch.
typedef struct {
    uint32_t symbols, total, period, until_update;
    // The interval is cut into 2^bits steps, and 2^guess_shift of them share a guess.
    uint8_t bits, guess_shift;
    // The symbol that has most of the interval; otherwise a share of 0.
    uint32_t usual, usual_start, usual_share;
    uint16_t guesses[(1 << GUESS_BITS) + 1]; // the symbol at the start of each equal part of the interval
    Piece pieces[];                          // one for each symbol, and then one that no code reaches
} SymbolModel;

// No model takes more of an arena than this.
enum { MODEL_BYTES = sizeof(SymbolModel) + (MOST_SYMBOLS + 1) * sizeof(Piece) };

Decoder decoder_start(const uint8_t *bytes, size_t size, ModelArena *arena);
SymbolModel *symbol_model_create(ModelArena *arena, uint32_t symbols);
SymbolModel *bit_model_create(ModelArena *arena);
// Cuts the interval anew, by the counts.
void symbol_model_update(SymbolModel *model);

// An encoder ends with just the bytes that the decoder looks ahead. Damage all but always upsets that.
static inline bool decoder_ended_well(const Decoder *decoder) {
    return decoder->taken <= decoder->size && decoder->size - decoder->taken <= 3;
}

// A run of symbols is decoded from a local copy, which no store can alias, so that it stays in registers.
static inline void decoder_save(Decoder *decoder, const Decoder *copy) {
    decoder->taken = copy->taken, decoder->code = copy->code, decoder->length = copy->length;
}

// Takes whole bytes until the interval is at least 2^24 long again.
__attribute__((always_inline)) static inline void decoder_refill(Decoder *decoder) {
    uint32_t next = 0, bits = (uint32_t)__builtin_clz(decoder->length) & 24;
    if (__builtin_expect(decoder->taken + sizeof next <= decoder->size, 1))
        memcpy(&next, decoder->bytes + decoder->taken, sizeof next);
    else
        for (size_t i = decoder->size; i > decoder->taken; i--) next = next << 8 | decoder->bytes[i - 1];
    decoder->code = (uint32_t)(((uint64_t)decoder->code << 32 | __builtin_bswap32(next)) << bits >> 32);
    decoder->length <<= bits;
    decoder->taken += bits / 8;
}

// A model of few symbols is updated often, so its guesses must be quick to make.
static inline uint32_t guess_shift(uint32_t symbols) {
    return SYMBOL_BITS - GUESS_BITS + (symbols <= 64 ? 3 : 0);
}

// Narrows the interval to a symbol's piece, which starts at `low` and is so long.
__attribute__((always_inline)) static inline void decoder_take(Decoder *decoder, SymbolModel *model,
                                                               size_t symbol, uint32_t low, uint32_t length) {
    decoder->code -= low;
    decoder->length = length;
    model->pieces[symbol].count++;
    if (__builtin_expect(--model->until_update == 0, 0)) symbol_model_update(model);
}

// `bits` and `shift` are the model's own; a caller that knows them spares two loads.
__attribute__((always_inline)) static inline uint32_t decode_by_model(Decoder *decoder, SymbolModel *model,
                                                                      uint32_t bits, uint32_t shift) {
    // The code is always within the interval. Rounding leaves that less than a guess longer than its steps.
    uint32_t step = decoder->length >> bits, place = decoder->code / step;
    size_t symbol = model->guesses[place >> shift];
    while (__builtin_expect(model->pieces[symbol + 1].start <= place, 0)) symbol++;
    // The last piece runs to the interval's end. A branch on that would often be mispredicted.
    uint64_t next = (uint64_t)model->pieces[symbol + 1].start * step;
    uint32_t low = model->pieces[symbol].start * step,
             high = (uint32_t)(next < decoder->length ? next : decoder->length);
    decoder_take(decoder, model, symbol, low, high - low);
    decoder_refill(decoder);
    return (uint32_t)symbol;
}

// `slot` holds NULL until the model's first use, and `symbols` is the same each time.
__attribute__((always_inline)) static inline uint32_t decode_symbol(Decoder *decoder, SymbolModel **slot,
                                                                    uint32_t symbols) {
    if (__builtin_expect(!*slot, 0)) *slot = symbol_model_create(decoder->arena, symbols);
    return decode_by_model(decoder, *slot, SYMBOL_BITS, guess_shift(symbols));
}

// The same for a model that mostly gives one symbol. Trying that first takes no division, so the processor
// runs on to the next symbol at once.
__attribute__((always_inline)) static inline uint32_t
decode_usual_symbol(Decoder *decoder, SymbolModel **slot, uint32_t symbols) {
    SymbolModel *model = *slot;
    uint32_t step = decoder->length >> SYMBOL_BITS, low = model ? model->usual_start * step : 0,
             length = model ? model->usual_share * step : 0;
    if (decoder->code - low >= length) return decode_symbol(decoder, slot, symbols);
    uint32_t symbol = model->usual;
    decoder_take(decoder, model, symbol, low, length);
    if (length < 1 << 24) decoder_refill(decoder);
    return symbol;
}

__attribute__((always_inline)) static inline uint32_t decode_few_bits(Decoder *decoder, uint32_t count) {
    decoder->length >>= count;
    uint32_t bits = decoder->code / decoder->length;
    decoder->code -= bits * decoder->length;
    decoder_refill(decoder);
    return bits & ((1U << count) - 1);
}

// Up to 32 bits of which every value is as likely.
__attribute__((always_inline)) static inline uint32_t decode_bits(Decoder *decoder, uint32_t count) {
    if (count <= 19) return decode_few_bits(decoder, count);
    uint32_t low = decode_few_bits(decoder, 16);
    return decode_few_bits(decoder, count - 16) << 16 | low;
}
