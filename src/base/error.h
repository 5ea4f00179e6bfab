// Failures travel as one line of text for the user. Nothing below cli/ and viewer/ prints or exits.
#pragma once

#include <stdbool.h>

#define PRINTF_LIKE(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))

typedef struct {
    char message[1024]; // UTF-8, without a final full stop or line end
} Error;

// These always return false, so that a failing function can end with `return error_set(...)`.
bool error_set(Error *error, const char *format, ...) PRINTF_LIKE(2);
static inline bool error_out_of_memory(Error *error) {
    error_set(error, "out of memory");
    return false;
}
// Puts "CONTEXT: " before the message, as each caller adds what it knows: the line, then the file.
bool error_prefix(Error *error, const char *format, ...) PRINTF_LIKE(2);
