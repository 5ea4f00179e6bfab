#include "formats/laz/arithmetic.h"

#include <assert.h>

Decoder decoder_start(const uint8_t *bytes, size_t size, ModelArena *arena) {
    Decoder decoder = {.bytes = bytes, .size = size, .length = UINT32_MAX, .arena = arena};
    for (; decoder.taken < sizeof decoder.code; decoder.taken++)
        decoder.code = decoder.code << 8 | (decoder.taken < size ? bytes[decoder.taken] : 0);
    return decoder;
}

static uint16_t *counts_of(SymbolModel *model) { return model->starts + model->symbols + 1; }

static uint32_t room_for_recent(const SymbolModel *model) {
    return model->until_update < RECENT_SYMBOLS ? model->until_update : RECENT_SYMBOLS;
}

// Each symbol marks the first part that starts within or after its piece, and the gaps are filled forwards.
static void find_guesses(SymbolModel *model) {
    uint32_t shift = guess_shift(model->symbols), parts = 1 << SYMBOL_BITS >> shift;
    memset(model->guesses, 0, (parts + 1) * sizeof *model->guesses);
    for (uint32_t i = 0; i < model->symbols; i++)
        model->guesses[(model->starts[i] + (1U << shift) - 1) >> shift] = (uint16_t)i;
    uint16_t latest = 0;
    for (uint32_t part = 0; part <= parts; part++)
        model->guesses[part] = latest = model->guesses[part] > latest ? model->guesses[part] : latest;
}

// A model learns quickly at first, and then ever less often. Halving the counts lets it forget.
static void update(SymbolModel *model) {
    uint16_t *counts = counts_of(model);
    uint32_t symbols = model->symbols;
    model->total += model->period;
    if (model->total > 1 << SYMBOL_BITS) {
        model->total = 0;
        for (uint32_t i = 0; i < symbols; i++) model->total += counts[i] = (uint16_t)((counts[i] + 1) / 2);
    }
    // NOLINTNEXTLINE(clang-analyzer-core.DivideZero): there are symbols, and no count is below 1
    uint32_t scale = (1U << 31) / model->total;
    for (uint32_t i = 0, below = 0; i < symbols; below += counts[i++])
        model->starts[i] = (uint16_t)(scale * below >> (31 - SYMBOL_BITS));
    find_guesses(model);
    // The last piece takes what rounding leaves, so it has no plain share.
    uint32_t middle = model->usual = model->guesses[(1 << SYMBOL_BITS >> guess_shift(symbols)) / 2];
    uint32_t share = middle + 1 < symbols ? (uint32_t)(model->starts[middle + 1] - model->starts[middle]) : 0;
    model->usual_start = model->starts[middle];
    model->usual_share = share > 3 << SYMBOL_BITS >> 2 ? share : 0;
    uint32_t longer = 5 * model->period / 4, longest = 8 * (symbols + 6);
    model->until_update = model->period = longer < longest ? longer : longest;
}

void symbol_model_learn(SymbolModel *model) {
    uint32_t count = room_for_recent(model);
    uint16_t *counts = counts_of(model);
    for (uint32_t i = 0; i < count; i++) counts[model->recent[i]]++;
    model->until_update -= count;
    if (model->until_update == 0) update(model);
    model->waiting = room_for_recent(model);
}

SymbolModel *symbol_model_create(ModelArena *arena, uint32_t symbols) {
    SymbolModel *model = (SymbolModel *)(void *)arena->next;
    arena->next += sizeof *model + 2 * sizeof(uint16_t) * (symbols + 1);
    assert(symbols <= MOST_SYMBOLS && arena->next <= arena->end);
    model->symbols = model->period = symbols;
    model->total = 0;
    model->starts[symbols] = UINT16_MAX;
    for (uint32_t i = 0; i < symbols; i++) counts_of(model)[i] = 1;
    update(model);
    model->until_update = model->period = (symbols + 6) / 2;
    model->waiting = room_for_recent(model);
    return model;
}

void bit_model_update(BitModel *model) {
    enum { FIRST_PERIOD = 4, LONGEST_PERIOD = 64 };
    if (model->period == 0) {
        *model = (BitModel){1, 2, 1 << (BIT_BITS - 1), FIRST_PERIOD, FIRST_PERIOD};
        return;
    }
    model->total += model->period;
    if (model->total > 1 << BIT_BITS) {
        model->total = (model->total + 1) / 2;
        model->zeros = (model->zeros + 1) / 2;
        model->total += model->zeros == model->total;
    }
    model->zero_share = model->zeros * ((1U << 31) / model->total) >> (31 - BIT_BITS);
    uint32_t longer = 5 * model->period / 4;
    model->until_update = model->period = longer < LONGEST_PERIOD ? longer : LONGEST_PERIOD;
}
