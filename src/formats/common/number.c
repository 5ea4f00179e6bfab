#include "formats/common/number.h"

#include <string.h>

// Every one of these is exact, so one multiplication or division by it rounds correctly.
const double number_powers_of_ten[23] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                         1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                         1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};

enum { LARGEST_POWER = 22, EXPONENT_LIMIT = 400 };

typedef struct {
    uint64_t mantissa;
    int64_t exponent;
    bool has_digits;
} Decimal;

static void take_digits(Text *text, Decimal *decimal, bool after_mark) {
    for (; is_digit(text_peek(text)); text->at++) {
        bool fits = decimal->mantissa < UINT64_MAX / 100;
        if (fits) decimal->mantissa = decimal->mantissa * 10 + (uint64_t)(*text->at - '0');
        decimal->exponent += !fits - after_mark;
        decimal->has_digits = true;
    }
}

static void take_exponent(Text *text, Decimal *decimal) {
    if ((text_peek(text) | 0x20) != 'e') return;
    Text rest = {text->at + 1, text->end};
    int64_t exponent;
    if (!number_scan_integer(&rest, &exponent)) return;
    decimal->exponent += exponent;
    *text = rest;
}

static double decimal_value(Decimal decimal) {
    double value = (double)decimal.mantissa;
    int exponent = (int)clamp((double)decimal.exponent, -EXPONENT_LIMIT, EXPONENT_LIMIT);
    for (; exponent > LARGEST_POWER; exponent -= LARGEST_POWER) value *= number_powers_of_ten[LARGEST_POWER];
    for (; exponent < -LARGEST_POWER; exponent += LARGEST_POWER) value /= number_powers_of_ten[LARGEST_POWER];
    return exponent < 0 ? value / number_powers_of_ten[-exponent] : value * number_powers_of_ten[exponent];
}

// As C libraries print what is not finite.
static bool take_special(Text *text, bool after_digits, double *value) {
    static const char *const alone[] = {"infinity", "inf", "nan(ind)", "nan(snan)", "nan", NULL};
    static const char *const after[] = {"#inf", "#ind", "#qnan", "#snan", NULL};
    for (const char *const *word = after_digits ? after : alone; *word; word++) {
        if (!text_take(text, *word)) continue;
        *value = strstr(*word, "inf") ? INFINITY : NAN;
        while (after_digits && text_peek(text) == '0') text->at++;
        if (after_digits) take_exponent(text, &(Decimal){0});
        return true;
    }
    return false;
}

bool number_scan_any(Text *text, char decimal_mark, double *value) {
    Text rest = *text;
    char sign = text_peek(&rest);
    if (sign == '-' || sign == '+') rest.at++;
    Decimal decimal = {0};
    take_digits(&rest, &decimal, false);
    if (!text_is_empty(rest) && (*rest.at == '.' || *rest.at == decimal_mark)) {
        rest.at++;
        take_digits(&rest, &decimal, true);
        if (!decimal.has_digits) return false;
    }
    double magnitude;
    bool may_be_special = !decimal.has_digits || text_peek(&rest) == '#';
    if (!may_be_special || !take_special(&rest, decimal.has_digits, &magnitude)) {
        if (!decimal.has_digits) return false;
        take_exponent(&rest, &decimal);
        magnitude = decimal_value(decimal);
    }
    *value = sign == '-' ? -magnitude : magnitude;
    *text = rest;
    return true;
}
