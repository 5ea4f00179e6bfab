#include "base/printable.h"

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

// Returns the length in bytes of the character at `text`, or 0 if it is malformed.
static size_t decode(const unsigned char *text, uint32_t *code) {
    static const uint32_t smallest[] = {0, 0, 0x80, 0x800, 0x10000};
    *code = text[0];
    if (*code < 0x80) return 1;
    if (*code < 0xC0 || *code >= 0xF8) return 0;
    size_t length = *code < 0xE0 ? 2 : *code < 0xF0 ? 3 : 4;
    *code &= 0x7FU >> length;
    for (size_t i = 1; i < length; i++) {
        if ((text[i] & 0xC0) != 0x80) return 0;
        *code = *code << 6 | (text[i] & 0x3FU);
    }
    bool surrogate = *code >= 0xD800 && *code <= 0xDFFF;
    return *code < smallest[length] || *code > 0x10FFFF || surrogate ? 0 : length;
}

static bool is_control(uint32_t code) {
    return code < 0x20 || (code >= 0x7F && code < 0xA0) || (code >= 0x2028 && code <= 0x202E) ||
           (code >= 0x2066 && code <= 0x2069);
}

static void replace(char *text, bool controls_too) {
    char *out = text;
    while (*text) {
        uint32_t code;
        size_t length = decode((const unsigned char *)text, &code);
        if (length == 0 || (controls_too && is_control(code))) {
            *out++ = '?';
        } else {
            memmove(out, text, length);
            out += length;
        }
        text += length ? length : 1;
    }
    *out = '\0';
}

void printable_repair(char *text) { replace(text, false); }
void printable_clean(char *text) { replace(text, true); }

void printable_report(const char *kind, const char *message) {
    char line[2048];
    snprintf(line, sizeof line, "swoop: %s%s", kind, message);
    printable_clean(line);
    fprintf(stderr, "%s\n", line);
}
