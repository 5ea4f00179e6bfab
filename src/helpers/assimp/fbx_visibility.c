#include "helpers/assimp/fbx_visibility.h"

#include <string.h>

// A property is its name, its type, a label and its flags, among which + means animated.
static void retype(uint8_t *bytes, size_t size, const char *from, const char *to, size_t length) {
    enum { FLAGS_WITHIN = 9 };
    for (uint8_t *at = bytes, *end = bytes + size; (at = memmem(at, (size_t)(end - at), from, length));
         at += length)
        if ((size_t)(end - at) >= length + FLAGS_WITHIN && !memchr(at + length, '+', FLAGS_WITHIN))
            memcpy(at, to, length);
}

#define RETYPE(from, to)                                            \
    _Static_assert(sizeof(from) == sizeof(to), "no byte may move"); \
    retype(bytes, size, from, to, sizeof(from) - 1)

// In binary a string is S and its length in four bytes. The label takes up what the type gives away.
void fbx_expose_visibility(uint8_t *bytes, size_t size) {
    RETYPE("\"Visibility\", \"Visibility\",", "\"Visibility\", \"Number\",    ");
    RETYPE("VisibilityS\12\0\0\0VisibilityS\0\0\0\0", "VisibilityS\6\0\0\0NumberS\4\0\0\0    ");
}
