#pragma once

#include <stddef.h>
#include <stdint.h>

// Decodes text that may have spaces, and several padded runs after each other. `bytes` may be the text
// itself. Returns how many characters were good, and sets the size of what they gave.
size_t base64_decode(const char *text, size_t length, uint8_t *bytes, size_t *size);
