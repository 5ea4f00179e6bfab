#include "formats/laz/arithmetic.h"

#include <assert.h>

enum { BIT_BITS = 13, BIT_GUESS_SHIFT = 7 };

Decoder decoder_start(const uint8_t *bytes, size_t size, ModelArena *arena) {
    Decoder decoder = {.bytes = bytes, .size = size, .length = UINT32_MAX, .arena = arena};
    for (; decoder.taken < sizeof decoder.code; decoder.taken++)
        decoder.code = decoder.code << 8 | (decoder.taken < size ? bytes[decoder.taken] : 0);
    // Only damage starts at the interval's end, and nothing else can lead out of the interval.
    decoder.code -= decoder.code == decoder.length;
    return decoder;
}

// Each symbol marks the first part that starts within or after its piece, and the gaps are filled forwards.
static void find_guesses(SymbolModel *model) {
    uint32_t shift = model->guess_shift, parts = 1U << model->bits >> shift;
    memset(model->guesses, 0, (parts + 1) * sizeof *model->guesses);
    for (uint32_t i = 0; i < model->symbols; i++)
        model->guesses[(model->pieces[i].start + (1U << shift) - 1) >> shift] = (uint16_t)i;
    uint16_t latest = 0;
#pragma GCC unroll 4
    for (uint32_t part = 0; part <= parts; part++)
        model->guesses[part] = latest = model->guesses[part] > latest ? model->guesses[part] : latest;
}

// A model learns quickly at first, and then ever less often.
static void lengthen_period(SymbolModel *model, uint32_t longest) {
    uint32_t longer = 5 * model->period / 4;
    model->until_update = model->period = longer < longest ? longer : longest;
}

// Halving the counts lets it forget.
static void update_symbols(SymbolModel *model) {
    Piece *pieces = model->pieces;
    uint32_t symbols = model->symbols;
    model->total += model->period;
    if (model->total > 1 << SYMBOL_BITS) {
        model->total = 0;
        for (uint32_t i = 0; i < symbols; i++)
            model->total += pieces[i].count = (uint16_t)((pieces[i].count + 1) / 2);
    }
    // NOLINTNEXTLINE(clang-analyzer-core.DivideZero): there are symbols, and no count is below 1
    uint32_t scale = (1U << 31) / model->total;
    for (uint32_t i = 0, below = 0; i < symbols; below += pieces[i++].count)
        pieces[i].start = (uint16_t)(scale * below >> (31 - SYMBOL_BITS));
    find_guesses(model);
    // The last piece takes what rounding leaves, so it has no plain share.
    uint32_t middle = model->usual = model->guesses[(1 << SYMBOL_BITS >> model->guess_shift) / 2];
    uint32_t share = middle + 1 < symbols ? (uint32_t)(pieces[middle + 1].start - pieces[middle].start) : 0;
    model->usual_start = pieces[middle].start;
    model->usual_share = share > 3 << SYMBOL_BITS >> 2 ? share : 0;
    lengthen_period(model, 8 * (symbols + 6));
}

static void update_bits(SymbolModel *model) {
    enum { LONGEST_PERIOD = 64 };
    uint16_t *zeros = &model->pieces[0].count; // the ones are what is left of the total
    model->total += model->period;
    if (model->total > 1 << BIT_BITS) {
        model->total = (model->total + 1) / 2;
        *zeros = (uint16_t)((*zeros + 1) / 2);
        model->total += *zeros == model->total;
    }
    uint16_t cut = (uint16_t)(*zeros * ((1U << 31) / model->total) >> (31 - BIT_BITS));
    model->pieces[1].start = cut;
    for (int part = 0; part <= 1 << BIT_BITS >> BIT_GUESS_SHIFT; part++)
        model->guesses[part] = (uint16_t)(part << BIT_GUESS_SHIFT) >= cut;
    lengthen_period(model, LONGEST_PERIOD);
}

void symbol_model_update(SymbolModel *model) {
    if (model->bits == BIT_BITS)
        update_bits(model);
    else
        update_symbols(model);
}

SymbolModel *symbol_model_create(ModelArena *arena, uint32_t symbols) {
    SymbolModel *model = (SymbolModel *)(void *)arena->next;
    arena->next += sizeof *model + (symbols + 1) * sizeof(Piece);
    assert(symbols <= MOST_SYMBOLS && arena->next <= arena->end);
    model->symbols = model->period = symbols;
    model->total = 0;
    model->bits = SYMBOL_BITS;
    model->guess_shift = (uint8_t)guess_shift(symbols);
    for (uint32_t i = 0; i <= symbols; i++) model->pieces[i] = (Piece){UINT16_MAX, 1};
    update_symbols(model);
    model->until_update = model->period = (symbols + 6) / 2;
    return model;
}

// It starts as any model of two symbols does: with even shares, and an update after four.
SymbolModel *bit_model_create(ModelArena *arena) {
    SymbolModel *model = symbol_model_create(arena, 2);
    model->bits = BIT_BITS;
    model->guess_shift = BIT_GUESS_SHIFT;
    model->pieces[1].start >>= SYMBOL_BITS - BIT_BITS;
    find_guesses(model);
    return model;
}
