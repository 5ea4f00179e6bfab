#include "formats/laz/attributes.h"

#include "base/vec.h"

// A step is coded as a multiple of the series' usual one, and a residual. The symbols after the positive
// multiples are the negative ones, and then: perhaps a repeat, a new series, and the three other series.
enum { GREATEST_MULTIPLE = 500, LEAST_MULTIPLE = -10, MULTIPLES = GREATEST_MULTIPLE - LEAST_MULTIPLE + 1 };

static void step_by_multiple(Decoder *decoder, TimeCoder *coder, int symbol) {
    int multiple = symbol <= GREATEST_MULTIPLE ? symbol : GREATEST_MULTIPLE - symbol;
    uint32_t context = multiple == 0                   ? 7
                       : multiple == LEAST_MULTIPLE    ? 6
                       : multiple < 0                  ? 5
                       : multiple == GREATEST_MULTIPLE ? 4
                       : multiple >= 10                ? 3
                                                       : 1 + (multiple > 1);
    uint32_t *usual = &coder->series[coder->current].step, *odd = &coder->series[coder->current].odd_steps;
    uint32_t step = (uint32_t)multiple * *usual + decode_residual(decoder, &coder->residuals, 32, context);
    coder->series[coder->current].time += (uint64_t)(int32_t)step;
    // The fourth step that no multiple fits becomes the usual one.
    *odd += multiple == 0 || multiple == LEAST_MULTIPLE || multiple == GREATEST_MULTIPLE;
    if (*odd > 3) *usual = step;
    if (*odd > 3 || multiple == 1) *odd = 0;
}

static void begin_series(Decoder *decoder, TimeCoder *coder) {
    uint32_t high = (uint32_t)(coder->series[coder->current].time >> 32);
    high += decode_residual(decoder, &coder->residuals, 32, 8);
    coder->current = coder->newest = (coder->newest + 1) % 4;
    coder->series[coder->current].time = (uint64_t)high << 32 | decode_bits(decoder, 32);
    coder->series[coder->current].step = coder->series[coder->current].odd_steps = 0;
}

// Returns by how many series to move on before trying again, or 0 when the time is known.
static int advance_series(Decoder *decoder, TimeCoder *coder, bool may_repeat) {
    int jump; // -1 for a repeat, and 0 for a new series
    if (coder->series[coder->current].step != 0) {
        int symbol = (int)decode_symbol(decoder, &coder->multiple, MULTIPLES + 4 + may_repeat);
        if (symbol < MULTIPLES) {
            step_by_multiple(decoder, coder, symbol);
            return 0;
        }
        jump = symbol - MULTIPLES - may_repeat;
    } else {
        jump = (int)decode_symbol(decoder, &coder->first_step, 5 + may_repeat) - may_repeat - 1;
        if (jump == -1) {
            uint32_t step = coder->series[coder->current].step =
                decode_residual(decoder, &coder->residuals, 32, 0);
            coder->series[coder->current].time += (uint64_t)(int32_t)step;
            coder->series[coder->current].odd_steps = 0;
        }
    }
    if (jump == 0) begin_series(decoder, coder);
    return int_max(jump, 0);
}

void decode_time(Decoder *decoder, TimeCoder *coder, bool may_repeat, uint8_t time[8]) {
    memcpy(&coder->series[coder->current].time, time, sizeof(uint64_t));
    // One jump reaches any series, so only damage asks for more.
    for (int jumps = 0, jump; jumps < 4 && (jump = advance_series(decoder, coder, may_repeat)); jumps++)
        coder->current = (coder->current + (uint32_t)jump) % 4;
    memcpy(time, &coder->series[coder->current].time, sizeof(uint64_t));
}

// A channel's low and high bytes are coded apart. Green is expected to change as red did, and blue as both.
void decode_colour(Decoder *decoder, ColourCoder *coder, uint8_t rgb[6]) {
    Decoder copy = *decoder;
    enum { RED = 0, GREEN = 2, BLUE = 4, NOT_GREY = 6 };
    uint32_t changed = decode_usual_symbol(&copy, &coder->changed, 128);
    const int last[6] = {rgb[0], rgb[1], rgb[2], rgb[3], rgb[4], rgb[5]};
#pragma GCC unroll 2
    for (int at = RED; at < GREEN; at++)
        if (changed >> at & 1) decode_byte(&copy, &coder->bytes[at], &rgb[at]);
#pragma GCC unroll 2
    for (int half = 0; half < 2; half++) {
        int change = rgb[RED + half] - last[RED + half];
#pragma GCC unroll 2
        for (int at = GREEN + half; at <= BLUE + half; at += 2) {
            if (!(changed >> NOT_GREY)) {
                rgb[at] = rgb[RED + half];
            } else if (changed >> at & 1) {
                rgb[at] = (uint8_t)int_min(int_max(last[at] + change, 0), 255);
                decode_byte(&copy, &coder->bytes[at], &rgb[at]);
            }
            change = (change + rgb[at] - last[at]) / 2;
        }
    }
    decoder_save(decoder, &copy);
}

void decode_infrared(Decoder *decoder, ColourCoder *coder, uint8_t value[2]) {
    uint32_t changed = decode_symbol(decoder, &coder->changed, 4);
    for (int at = 0; at < 2; at++)
        if (changed >> at & 1) decode_byte(decoder, &coder->bytes[at], &value[at]);
}
