#include "formats/common/uri.h"

#include "base/memory.h"
#include "formats/common/base64.h"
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
    const uint8_t *padding = memchr(bytes, '=', *size);
    size_t length = padding ? (size_t)(padding - bytes) : *size,
           good = base64_decode((const char *)bytes, length, bytes, size);
    return good == length ||
           error_set(error, "character %zu of the data URI's content is not base64", good + 1);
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
