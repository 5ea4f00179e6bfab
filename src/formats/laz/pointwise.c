// The old generation of LAZ: one stream holds every attribute of each point in turn, so none can be skipped.
#include "formats/laz/attributes.h"
#include "formats/laz/chunk.h"
#include "formats/laz/position.h"

// Offsets in a record.
enum { INTENSITY = 12, RETURNS = 14, CLASS = 15, SCAN_ANGLE = 16, USER_DATA = 17, SOURCE = 18 };

// The kind of a return, by its pulse's count of returns and its own number, as a hexadecimal digit.
static const char return_kinds[8][9] = {"FEDCBA98", "E0136AA9", "D1247BBA", "C3458CCB",
                                        "B6789DDC", "AABCDEED", "9ABCDEFE", "89ABCDEF"};

typedef struct {
    SymbolModel *descriptor, *placing[4];
    uint32_t last_placing;
    Residuals offsets, sizes, times, directions;
} WaveformCoder;

typedef struct {
    LazItems items;
    Decoder decoder;
    SymbolModel *changed, *returns[256], *classes[256], *user_data[256], *scan_angles[2];
    Residuals intensity, source;
    uint16_t intensities[16]; // the last of each kind of return
    PositionCoder position;
    TimeCoder time;
    ColourCoder colour;
    WaveformCoder waveform;
    SymbolModel *extra[];
} State;

static size_t state_bytes(const LazItems *items) {
    return sizeof(State) + items->size * sizeof(SymbolModel *);
}

static size_t most_models(const LazItems *items) {
    return 8 + 3 * 256 + 6 * RESIDUAL_MODELS + POSITION_MODELS + TIME_MODELS + COLOUR_MODELS + items->size;
}

static bool start(void *context, const LazItems *items, LazChunk chunk, ModelArena *arena) {
    State *state = context;
    state->items = *items;
    state->decoder = decoder_start(chunk.bytes + items->size, chunk.size - items->size, arena);
    return true;
}

static void decode_core(State *state, uint8_t *record) {
    enum {
        NEW_SOURCE = 1,
        NEW_USER_DATA = 2,
        NEW_ANGLE = 4,
        NEW_CLASS = 8,
        NEW_INTENSITY = 16,
        NEW_RETURNS = 32
    };
    Decoder *decoder = &state->decoder;
    uint32_t changed = decode_symbol(decoder, &state->changed, 64);
    if (changed & NEW_RETURNS)
        record[RETURNS] = (uint8_t)decode_symbol(decoder, &state->returns[record[RETURNS]], 256);
    int number = record[RETURNS] & 7, count = record[RETURNS] >> 3 & 7,
        digit = (uint8_t)return_kinds[count][number];
    uint32_t kind = (uint32_t)(digit >= 'A' ? digit - 'A' + 10 : digit - '0');
    if (changed & NEW_INTENSITY)
        state->intensities[kind] +=
            (uint16_t)decode_residual(decoder, &state->intensity, 16, kind < 3 ? kind : 3);
    memcpy(record + INTENSITY, &state->intensities[kind], sizeof(uint16_t));
    if (changed & NEW_CLASS)
        record[CLASS] = (uint8_t)decode_symbol(decoder, &state->classes[record[CLASS]], 256);
    if (changed & NEW_ANGLE)
        decode_byte(decoder, &state->scan_angles[record[RETURNS] >> 6 & 1], &record[SCAN_ANGLE]);
    if (changed & NEW_USER_DATA)
        record[USER_DATA] = (uint8_t)decode_symbol(decoder, &state->user_data[record[USER_DATA]], 256);
    if (changed & NEW_SOURCE) {
        uint16_t source = (uint16_t)(SCALAR_AT(uint16_t, record + SOURCE) +
                                     decode_residual(decoder, &state->source, 16, 0));
        memcpy(record + SOURCE, &source, sizeof source);
    }
    decode_plan(decoder, &state->position, kind, count == 1, record);
    decode_height(decoder, &state->position, number, count, record);
}

// Nothing in it is shown, but the stream must be followed through it.
static void skip_waveform(Decoder *decoder, WaveformCoder *coder) {
    enum { BY_RESIDUAL = 2, IN_FULL = 3 };
    decode_symbol(decoder, &coder->descriptor, 256);
    coder->last_placing = decode_symbol(decoder, &coder->placing[coder->last_placing], 4);
    if (coder->last_placing == BY_RESIDUAL) decode_residual(decoder, &coder->offsets, 32, 0);
    for (int half = 0; coder->last_placing == IN_FULL && half < 2; half++) decode_bits(decoder, 32);
    decode_residual(decoder, &coder->sizes, 32, 0);
    decode_residual(decoder, &coder->times, 32, 0);
    for (uint32_t axis = 0; axis < 3; axis++) decode_residual(decoder, &coder->directions, 32, axis);
}

static void next(void *context, const uint8_t *last, uint8_t *record) {
    State *state = context;
    const LazItems *items = &state->items;
    decode_core(state, memcpy(record, last, items->size));
    if (items->time) decode_time(&state->decoder, &state->time, true, record + items->time);
    if (items->colour) decode_colour(&state->decoder, &state->colour, record + items->colour);
    if (items->waveform) skip_waveform(&state->decoder, &state->waveform);
    for (size_t at = items->extra; at && at < items->size; at++)
        decode_byte(&state->decoder, &state->extra[at], &record[at]);
}

static bool is_sound(const void *context, bool at_end) {
    const Decoder *decoder = &((const State *)context)->decoder;
    return at_end ? decoder_ended_well(decoder) : decoder->taken <= decoder->size;
}

const LazCodec laz_pointwise = {state_bytes, most_models, start, next, is_sound};
