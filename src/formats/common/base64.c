#include "formats/common/base64.h"

#include "formats/common/text.h"

#include <string.h>

size_t base64_decode(const char *text, size_t length, uint8_t *bytes, size_t *size) {
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    int8_t values[256];
    memset(values, -1, sizeof values);
    for (int8_t value = 0; digits[value]; value++) values[(uint8_t)digits[value]] = value;
    const uint8_t *at = (const uint8_t *)text, *end = at + length;
    uint8_t *to = bytes;
    for (uint32_t bits = 0, bit_count = 0; at < end; at++) {
        for (; bit_count == 0 && end - at > 4 &&
               (values[at[0]] | values[at[1]] | values[at[2]] | values[at[3]]) >= 0;
             at += 4) {
            bits = (uint32_t)(values[at[0]] << 18 | values[at[1]] << 12 | values[at[2]] << 6 | values[at[3]]);
            for (int shift = 16; shift >= 0; shift -= 8) *to++ = (uint8_t)(bits >> shift);
        }
        if (*at == '=') bit_count = 0;
        if (*at == '=' || is_space((char)*at)) continue;
        if (values[*at] < 0) break;
        bits = bits << 6 | (uint32_t)values[*at];
        bit_count += 6;
        if (bit_count < 8) continue;
        bit_count -= 8;
        *to++ = (uint8_t)(bits >> bit_count);
    }
    *size = (size_t)(to - bytes);
    return (size_t)(at - (const uint8_t *)text);
}
