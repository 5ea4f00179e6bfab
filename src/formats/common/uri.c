#include "formats/common/uri.h"

#include "base/memory.h"
#include "formats/common/text.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

size_t uri_unescape(const char *text, char *plain) {
    size_t length = 0;
    for (; *text; text++) {
        bool is_escape =
            text[0] == '%' && isxdigit((unsigned char)text[1]) && isxdigit((unsigned char)text[2]);
        plain[length++] = (char)(is_escape ? strtol((char[]){text[1], text[2], '\0'}, NULL, 16) : *text);
        if (is_escape) text += 2;
    }
    plain[length] = '\0';
    return length;
}

static bool decode_base64_in_place(uint8_t *bytes, size_t *size, Error *error) {
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    int8_t values[256];
    memset(values, -1, sizeof values);
    for (int8_t value = 0; digits[value]; value++) values[(uint8_t)digits[value]] = value;
    size_t length = 0;
    uint32_t bits = 0, bit_count = 0;
    for (size_t i = 0; i < *size && bytes[i] != '='; i++) {
        if (values[bytes[i]] < 0) {
            if (is_space((char)bytes[i])) continue;
            return error_set(error, "character %zu of the data URI's content is not base64", i + 1);
        }
        bits = bits << 6 | (uint32_t)values[bytes[i]];
        bit_count += 6;
        if (bit_count < 8) continue;
        bit_count -= 8;
        bytes[length++] = (uint8_t)(bits >> bit_count);
    }
    *size = length;
    return true;
}

bool uri_is_data(const char *uri) { return strncasecmp(uri, "data:", 5) == 0; }

bool uri_decode_data(const char *uri, File *file, Error *error) {
    const char *comma = strchr(uri, ',');
    if (!comma) return error_set(error, "the data URI has no comma before its content");
    uint8_t *bytes = memory_array(strlen(comma), 1);
    if (!bytes) return error_out_of_memory(error);
    size_t size = uri_unescape(comma + 1, (char *)bytes);
    bool is_base64 = text_ends_with((Text){uri, comma}, ";base64");
    if (is_base64 && !decode_base64_in_place(bytes, &size, error)) {
        free(bytes);
        return false;
    }
    *file = (File){.bytes = bytes, .size = size};
    return true;
}

void uri_file_name(const InputFile *input, const char *uri, char name[REFERENCE_MAX_PATH]) {
    char path[REFERENCE_MAX_PATH];
    snprintf(name, REFERENCE_MAX_PATH, "%s", uri);
    if (!strchr(name, '%')) return;
    uri_unescape(name, name);
    if (!reference_find(input, name, path) && reference_find(input, uri, path))
        snprintf(name, REFERENCE_MAX_PATH, "%s", uri);
}
