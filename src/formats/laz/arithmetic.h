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

enum { SYMBOL_BITS = 15, BIT_BITS = 13, GUESS_BITS = 9, MOST_SYMBOLS = 516, RECENT_SYMBOLS = 64 };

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

typedef struct {
    uint32_t symbols, total, period, until_update;
    uint32_t usual, usual_start,
        usual_share; // the symbol that has most of the interval; otherwise a share of 0
    // Symbols wait here to be counted. Virtual machines often forbid a load to overtake a store whose address
    // is unknown, so counting each at once would keep the next from starting.
    uint32_t waiting; // the room that is left for them
    uint16_t recent[RECENT_SYMBOLS];
    uint16_t guesses[(1 << GUESS_BITS) + 1]; // the symbol at the start of each equal part of the interval
    // Where each symbol's piece starts, of 2^15; then one that no code reaches; then a count for each symbol.
    uint16_t starts[];
} SymbolModel;

// Zeroed, it is ready.
typedef struct {
    uint32_t zeros, total, zero_share, period, until_update;
} BitModel;

// No model takes more of an arena than this.
enum { MODEL_BYTES = sizeof(SymbolModel) + 2 * sizeof(uint16_t) * (MOST_SYMBOLS + 1) };

Decoder decoder_start(const uint8_t *bytes, size_t size, ModelArena *arena);
SymbolModel *symbol_model_create(ModelArena *arena, uint32_t symbols);
// Counts the symbols that wait, and updates the model if that is due.
void symbol_model_learn(SymbolModel *model);
void bit_model_update(BitModel *model);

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
    uint32_t next = 0, length = decoder->length;
    uint32_t bits = 8U * ((length < 1 << 24) + (length < 1 << 16) + (length < 1 << 8));
    if (decoder->taken + sizeof next <= decoder->size)
        memcpy(&next, decoder->bytes + decoder->taken, sizeof next);
    else
        for (size_t i = decoder->size; i > decoder->taken; i--) next = next << 8 | decoder->bytes[i - 1];
    decoder->code = (uint32_t)(((uint64_t)decoder->code << 32 | __builtin_bswap32(next)) << bits >> 32);
    decoder->length <<= bits;
    decoder->taken += bits / 8;
}

// A model of few symbols is updated often, so its guesses must be quick to make.
static inline uint32_t guess_shift(uint32_t symbols) {
    return SYMBOL_BITS - GUESS_BITS + (symbols <= 64 ? 2 : 0);
}

// Narrows the interval to a symbol's piece, which starts at `low` and is so long.
__attribute__((always_inline)) static inline void
decoder_take(Decoder *decoder, SymbolModel *model, uint32_t symbol, uint32_t low, uint32_t length) {
    decoder->code -= low;
    decoder->length = length;
    model->recent[--model->waiting] = (uint16_t)symbol;
    if (model->waiting == 0) symbol_model_learn(model);
}

// `slot` holds NULL until the model's first use, and `symbols` is the same each time.
__attribute__((always_inline)) static inline uint32_t decode_symbol(Decoder *decoder, SymbolModel **slot,
                                                                    uint32_t symbols) {
    if (!*slot) *slot = symbol_model_create(decoder->arena, symbols);
    SymbolModel *model = *slot;
    // Rounding leaves the last piece up to 2^6 longer than its share. Only damage leads further.
    uint32_t step = decoder->length >> SYMBOL_BITS, place = decoder->code / step;
    if (__builtin_expect(place > 1 << SYMBOL_BITS, 0)) place = 1 << SYMBOL_BITS;
    uint32_t symbol = model->guesses[place >> guess_shift(symbols)];
    while (model->starts[symbol + 1] <= place) symbol++;
    uint32_t low = model->starts[symbol] * step, next = model->starts[symbol + 1] * step;
    decoder_take(decoder, model, symbol, low, (symbol == symbols - 1 ? decoder->length : next) - low);
    decoder_refill(decoder);
    return symbol;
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

__attribute__((always_inline)) static inline uint32_t decode_bit(Decoder *decoder, BitModel *model) {
    if (model->until_update == 0) bit_model_update(model);
    uint32_t cut = model->zero_share * (decoder->length >> BIT_BITS), bit = decoder->code >= cut;
    decoder->code -= bit ? cut : 0;
    decoder->length = bit ? decoder->length - cut : cut;
    decoder_refill(decoder);
    model->zeros += !bit;
    model->until_update--;
    return bit;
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
