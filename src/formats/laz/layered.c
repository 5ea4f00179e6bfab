// The layered generation of LAZ: each attribute has a stream of its own, which is empty if it never changes
// and can be skipped if nobody wants it. Each of a scanner's four channels has models of its own.
#include "formats/laz/attributes.h"
#include "formats/laz/chunk.h"
#include "formats/laz/position.h"

// Offsets in a record.
enum { HEIGHT = 8, INTENSITY = 12, RETURNS = 14, FLAGS = 15, CLASS = 16, USER_DATA = 17, SCAN_ANGLE = 18 };
enum { SOURCE = 20, TIME = 22, CORE_SIZE = 30, CHANNELS = 4, CHANNEL_SHIFT = 4 };

// In the order of the chunk. Extra bytes follow, with a layer each.
typedef enum {
    LAYER_PLAN, // with the channel and the returns
    LAYER_HEIGHT,
    LAYER_CLASS,
    LAYER_FLAGS,
    LAYER_INTENSITY,
    LAYER_SCAN_ANGLE,
    LAYER_USER_DATA,
    LAYER_SOURCE,
    LAYER_TIME,
    LAYER_COLOUR,
    LAYER_INFRARED,
    LAYER_WAVEFORM,
    LAYER_EXTRA
} Layer;

// The bits of a point's first symbol.
enum { NUMBER_STEP = 3, NEW_COUNT = 4, NEW_ANGLE = 8, NEW_TIME = 16, NEW_SOURCE = 32, NEW_CHANNEL = 64 };

// The kind of a return, by its pulse's count of returns and its own number.
static const char return_kinds[16][17] = {
    "0123453445555555", "1013333333333333", "2124444444433333", "3345444444444444",
    "4344544444444444", "5344454444444444", "3344445444444444", "4344444544444444",
    "4344444454444444", "5344444445444444", "5344444444544444", "5334444444455444",
    "5334444444455544", "5334444444445554", "5334444444444555", "5334444444444455"};

typedef struct {
    bool is_used, has_new_time; // the latter of its last point
    uint8_t last[CORE_SIZE];
    SymbolModel *changed[8], *next_channel, *counts[16], *numbers[16], *number_leap;
    SymbolModel *classes[64], *flags[64], *user_data[64];
    PositionCoder position;
    Residuals intensity, scan_angle, source;
    uint16_t intensities[8];
    TimeCoder time;

    // For the rest of the record.
    bool has_tail;
    uint8_t *tail; // the last values, at their offsets in a record
    ColourCoder colour, infrared;
    SymbolModel **extra; // likewise
} Channel;

typedef struct {
    LazItems items;
    Channel channels[CHANNELS];
    uint32_t current, tail_channel;
    size_t layer_count;
    Decoder layers[]; // those without bytes are not decoded. The channels' arrays follow
} State;

static size_t count_layers(const LazItems *items) {
    return LAYER_EXTRA + (items->extra ? items->size - items->extra : 0);
}

static size_t state_bytes(const LazItems *items) {
    return sizeof(State) + count_layers(items) * sizeof(Decoder) +
           CHANNELS * items->size * (sizeof(SymbolModel *) + 1);
}

static size_t most_models(const LazItems *items) {
    return CHANNELS * (42 + 3 * 64 + 3 * RESIDUAL_MODELS + POSITION_MODELS + TIME_MODELS + 2 * COLOUR_MODELS +
                       items->size);
}

static void begin_channel(Channel *channel, const uint8_t *record) {
    channel->is_used = true;
    memcpy(channel->last, record, CORE_SIZE);
    for (int i = 0; i < 8; i++) {
        channel->intensities[i] = SCALAR_AT(uint16_t, record + INTENSITY);
        channel->position.heights[i] = SCALAR_AT(uint32_t, record + HEIGHT);
    }
}

static void begin_tail(const State *state, Channel *channel, const uint8_t *record) {
    channel->has_tail = true;
    memcpy(channel->tail, record, state->items.size);
}

// Of the first byte that the layer gives, or SIZE_MAX if the chunk has no such layer.
static size_t layer_offset(const LazItems *items, size_t layer) {
    const size_t offsets[LAYER_EXTRA] = {0,         HEIGHT,        CLASS,           FLAGS,
                                         INTENSITY, SCAN_ANGLE,    USER_DATA,       SOURCE,
                                         TIME,      items->colour, items->infrared, items->waveform};
    if (layer >= LAYER_EXTRA) return items->extra + layer - LAYER_EXTRA;
    return layer == LAYER_PLAN || offsets[layer] ? offsets[layer] : SIZE_MAX;
}

// After the first point come the count of points, the size of each layer, and the layers.
static bool find_layers(State *state, LazChunk chunk, ModelArena *arena) {
    const LazItems *items = &state->items;
    size_t size_at = items->size + sizeof(uint32_t), at = size_at;
    for (size_t layer = 0; layer < state->layer_count; layer++)
        at += layer_offset(items, layer) != SIZE_MAX ? sizeof(uint32_t) : 0;
    if (at > chunk.size || SCALAR_AT(uint32_t, chunk.bytes + items->size) != chunk.count) return false;
    for (size_t layer = 0; layer < state->layer_count; layer++) {
        size_t offset = layer_offset(items, layer);
        if (offset == SIZE_MAX) continue;
        size_t size = SCALAR_AT(uint32_t, chunk.bytes + size_at);
        if (size > chunk.size - at) return false;
        if (layer == LAYER_PLAN || (size > 0 && items->wanted[offset]))
            state->layers[layer] = decoder_start(chunk.bytes + at, size, arena);
        size_at += sizeof(uint32_t);
        at += size;
    }
    return at == chunk.size;
}

static bool start(void *context, const LazItems *items, LazChunk chunk, ModelArena *arena) {
    State *state = context;
    state->items = *items;
    state->layer_count = count_layers(items);
    SymbolModel **extra = (SymbolModel **)(void *)(state->layers + state->layer_count);
    for (size_t i = 0; i < CHANNELS; i++) {
        state->channels[i].extra = extra + i * items->size;
        state->channels[i].tail = (uint8_t *)(extra + CHANNELS * items->size) + i * items->size;
    }
    state->current = state->tail_channel = chunk.bytes[FLAGS] >> CHANNEL_SHIFT & 3;
    begin_channel(&state->channels[state->current], chunk.bytes);
    begin_tail(state, &state->channels[state->current], chunk.bytes);
    return find_layers(state, chunk, arena);
}

static Channel *change_channel(State *state) {
    Channel *old = &state->channels[state->current];
    state->current =
        (state->current + 1 + decode_symbol(&state->layers[LAYER_PLAN], &old->next_channel, 3)) % CHANNELS;
    Channel *channel = &state->channels[state->current];
    if (!channel->is_used) begin_channel(channel, old->last);
    channel->last[FLAGS] =
        (uint8_t)((channel->last[FLAGS] & ~(3U << CHANNEL_SHIFT)) | state->current << CHANNEL_SHIFT);
    return channel;
}

static void decode_returns(Decoder *decoder, Channel *channel, uint32_t changed) {
    enum { SAME, ONE_MORE, ONE_LESS, OTHER };
    uint32_t number = channel->last[RETURNS] & 15, count = channel->last[RETURNS] >> 4,
             step = changed & NUMBER_STEP;
    if (changed & NEW_COUNT) count = decode_symbol(decoder, &channel->counts[count], 16);
    if (step != OTHER)
        number += step == ONE_LESS ? 15 : step;
    else if (changed & NEW_TIME)
        number = decode_symbol(decoder, &channel->numbers[number], 16);
    else
        number += 2 + decode_symbol(decoder, &channel->number_leap, 13);
    channel->last[RETURNS] = (uint8_t)(count << 4 | number % 16);
}

static void decode_short(Decoder *decoder, Residuals *residuals, uint32_t context, void *value) {
    uint16_t sum = (uint16_t)(SCALAR_AT(uint16_t, value) + decode_residual(decoder, residuals, 16, context));
    memcpy(value, &sum, sizeof sum);
}

// `order` is 2 for a pulse's first return, plus 1 for its last.
static void decode_attributes(Decoder *layers, Channel *channel, uint32_t changed, uint32_t order) {
    uint8_t *record = channel->last;
    bool new_time = changed & NEW_TIME;
    if (layers[LAYER_CLASS].bytes)
        record[CLASS] = (uint8_t)decode_symbol(&layers[LAYER_CLASS],
                                               &channel->classes[record[CLASS] % 32 * 2 + (order == 3)], 256);
    if (layers[LAYER_FLAGS].bytes) {
        // The six bits around the channel.
        uint32_t flags = decode_symbol(&layers[LAYER_FLAGS],
                                       &channel->flags[(record[FLAGS] & 15) | record[FLAGS] >> 6 << 4], 64);
        record[FLAGS] = (uint8_t)((flags & 15) | (record[FLAGS] & 3U << CHANNEL_SHIFT) | flags >> 4 << 6);
    }
    if (layers[LAYER_INTENSITY].bytes) {
        uint16_t *intensity = &channel->intensities[2 * order + new_time];
        decode_short(&layers[LAYER_INTENSITY], &channel->intensity, order, intensity);
        memcpy(record + INTENSITY, intensity, sizeof *intensity);
    }
    if (layers[LAYER_SCAN_ANGLE].bytes && changed & NEW_ANGLE)
        decode_short(&layers[LAYER_SCAN_ANGLE], &channel->scan_angle, new_time, record + SCAN_ANGLE);
    if (layers[LAYER_USER_DATA].bytes)
        record[USER_DATA] =
            (uint8_t)decode_symbol(&layers[LAYER_USER_DATA], &channel->user_data[record[USER_DATA] / 4], 256);
    if (layers[LAYER_SOURCE].bytes && changed & NEW_SOURCE)
        decode_short(&layers[LAYER_SOURCE], &channel->source, 0, record + SOURCE);
    if (layers[LAYER_TIME].bytes && new_time)
        decode_time(&layers[LAYER_TIME], &channel->time, false, record + TIME);
}

static void decode_tail(State *state, bool has_new_channel, uint8_t *record) {
    const LazItems *items = &state->items;
    uint8_t *tail = state->channels[state->tail_channel].tail;
    // With mixed channels, a point that stays in its channel counts as channel 0's, and one that returns to a
    // channel goes on from the values of the channel that it has left.
    state->tail_channel = has_new_channel || !items->mixes_channels ? state->current : 0;
    Channel *channel = &state->channels[state->tail_channel];
    bool is_new = !channel->has_tail;
    if (is_new) begin_tail(state, channel, tail);
    if (is_new || !items->mixes_channels) tail = channel->tail;
    Decoder *layers = state->layers;
    if (layers[LAYER_COLOUR].bytes)
        decode_colour(&layers[LAYER_COLOUR], &channel->colour, tail + items->colour);
    if (layers[LAYER_INFRARED].bytes)
        decode_infrared(&layers[LAYER_INFRARED], &channel->infrared, tail + items->infrared);
    for (size_t layer = LAYER_EXTRA, at = items->extra; layer < state->layer_count; layer++, at++)
        if (layers[layer].bytes) decode_byte(&layers[layer], &channel->extra[at], tail + at);
    memcpy(record + CORE_SIZE, tail + CORE_SIZE, items->size - CORE_SIZE);
}

static void next(void *context, const uint8_t *last, uint8_t *record) {
    (void)last; // each channel keeps its own
    State *state = context;
    Decoder *plan = &state->layers[LAYER_PLAN];
    Channel *channel = &state->channels[state->current];
    int number = channel->last[RETURNS] & 15, count = channel->last[RETURNS] >> 4;
    uint32_t changed = decode_usual_symbol(
        plan, &channel->changed[(number == 1) + 2 * (number >= count) + 4 * channel->has_new_time], 128);
    if (changed & NEW_CHANNEL) channel = change_channel(state);
    if (changed & (NUMBER_STEP | NEW_COUNT)) decode_returns(plan, channel, changed);
    number = channel->last[RETURNS] & 15;
    count = channel->last[RETURNS] >> 4;
    channel->has_new_time = changed & NEW_TIME;
    decode_plan(plan, &channel->position,
                2 * (uint32_t)(return_kinds[count][number] - '0') + channel->has_new_time, count == 1,
                channel->last);
    if (state->layers[LAYER_HEIGHT].bytes)
        decode_height(&state->layers[LAYER_HEIGHT], &channel->position, number, count, channel->last);
    decode_attributes(state->layers, channel, changed, 2U * (number == 1) + (number >= count));
    if (state->items.size > CORE_SIZE) decode_tail(state, changed & NEW_CHANNEL, record);
    memcpy(record, channel->last, CORE_SIZE);
}

static bool is_sound(const void *context, bool at_end) {
    const State *state = context;
    for (const Decoder *layer = state->layers; layer < state->layers + state->layer_count; layer++)
        if (layer->bytes && (at_end ? !decoder_ended_well(layer) : layer->taken > layer->size)) return false;
    return true;
}

const LazCodec laz_layered = {state_bytes, most_models, start, next, is_sound};
