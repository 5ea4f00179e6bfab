// Numbers in text. The usual case is inline, since big files are little else.
#pragma once

#include "formats/common/text.h"

// Takes a number that starts exactly at text->at, whatever follows it: 1, +1., -.5, 1E+003, nan, inf, or
// Microsoft's 1.#QNAN. `decimal_mark` is accepted as well as '.'. The result is the nearest double for up
// to 15 digits, and otherwise within a few units of the last place. On failure the text does not move.
bool number_scan_any(Text *text, char decimal_mark, double *value);

// Appends the digits at `at` to `value`, and returns their end.
static inline const char *number_few_digits(const char *at, const char *end, uint64_t *value) {
    for (; at < end && is_digit(*at); at++) *value = *value * 10 + (uint64_t)(*at - '0');
    return at;
}

// The same, finding and converting up to eight at once.
static inline const char *number_digits(const char *at, const char *end, uint64_t *value) {
    static const uint32_t scales[] = {1, 10, 100, 1000, 10000, 100000, 1000000, 10000000, 100000000};
    const uint64_t ones = UINT64_MAX / 255;
    if (end - at >= 8) {
        uint64_t digits;
        memcpy(&digits, at, 8);
        digits ^= ones * '0';
        uint64_t others = ((digits + ones * (0x80 - 10)) | digits) & ones * 0x80;
        int count = others ? __builtin_ctzll(others) / 8 : 8;
        if (count == 0) return at;
        // The first digit is the lowest byte. Neighbours join into pairs, then fours, then all eight.
        digits <<= 64 - 8 * count;
        digits = (digits * (10 << 8 | 1) >> 8) & 0x00ff00ff00ff00ff;
        digits = (digits * (100 << 16 | 1) >> 16) & 0x0000ffff0000ffff;
        *value = *value * scales[count] + (digits * (10000ULL << 32 | 1) >> 32);
        at += count;
        if (count < 8) return at;
    }
    return number_few_digits(at, end, value);
}

extern const double number_powers_of_ten[23];

// The same as number_scan_any(), but quicker.
static inline bool number_scan(Text *text, char decimal_mark, double *value) {
    bool negative = text_peek(text) == '-';
    uint64_t mantissa = 0;
    const char *whole = text->at + negative, *at = number_few_digits(whole, text->end, &mantissa);
    ptrdiff_t digits = at - whole, decimals = 0;
    if (at < text->end && (*at == '.' || *at == decimal_mark)) {
        const char *fraction = at + 1;
        at = number_digits(fraction, text->end, &mantissa);
        decimals = at - fraction;
    }
    if (digits == 0 || digits + decimals > 18 || (at < text->end && ((*at | 0x20) == 'e' || *at == '#'))) {
        Text copy = *text; // so that the caller's can stay in registers
        bool ok = number_scan_any(&copy, decimal_mark, value);
        text->at = copy.at;
        return ok;
    }
    *value = (double)(int64_t)mantissa / number_powers_of_ten[decimals] * (1 - 2 * negative);
    text->at = at;
    return true;
}

// The same for a whole number of at most 18 digits.
static inline bool number_scan_integer(Text *text, int64_t *value) {
    char sign = text_peek(text);
    uint64_t magnitude = 0;
    const char *first = text->at + (sign == '-' || sign == '+');
    const char *at = number_digits(first, text->end, &magnitude);
    if (at == first || at - first > 18) return false;
    *value = sign == '-' ? -(int64_t)magnitude : (int64_t)magnitude;
    text->at = at;
    return true;
}

static inline bool number_ends_word(Text *text, const char *start) {
    if (text->at == text->end || is_space(*text->at) || *text->at == '#') return true;
    text->at = start;
    return false;
}

// These take the line's next word, which must be a number and nothing else, or else stop before it. As blanks
// separate the words, a comma can only be the decimal mark of an exporter that heeded its locale.
static inline bool text_number(Text *text, double *value) {
    text_skip_blanks(text);
    const char *start = text->at;
    return number_scan(text, ',', value) && number_ends_word(text, start);
}

static inline bool text_integer(Text *text, int64_t *value) {
    text_skip_blanks(text);
    const char *start = text->at;
    return number_scan_integer(text, value) && number_ends_word(text, start);
}

static inline bool text_vec3(Text *text, Vec3 *v) {
    return text_number(text, &v->x) && text_number(text, &v->y) && text_number(text, &v->z);
}
