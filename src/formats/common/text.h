// Scanning text in place. Lines end with LF, CRLF or CR, and nothing depends on the locale.
#pragma once

#include "formats/reader.h"

#include <string.h>

// What is left to scan, or a piece that has been scanned. Not terminated.
typedef struct {
    const char *at, *end;
} Text;

// If the source is UTF-16, points it at a copy in UTF-8. `*copy` is NULL or to free(), even on failure.
bool text_make_utf8(InputFile *input, char **copy, Error *error);

// The whole file, without a byte order mark before it or the NULs and Ctrl-Z that may pad it.
Text text_of(const InputFile *input);
// Its first few kilobytes, for a probe; empty if they hold bytes that text does not.
Text text_sample(const InputFile *input);

static inline Text text_from_string(const char *string) { return (Text){string, string + strlen(string)}; }
static inline size_t text_length(Text text) { return (size_t)(text.end - text.at); }
static inline bool text_is_empty(Text text) { return text.at == text.end; }
// NUL at the end.
static inline char text_peek(const Text *text) { return text->at < text->end ? *text->at : '\0'; }

static inline bool is_digit(char c) { return (unsigned)(c - '0') < 10; }
static inline bool is_blank(char c) { return c == ' ' || c == '\t'; }
static inline bool is_line_end(char c) { return c == '\n' || c == '\r'; }
static inline bool is_space(char c) { return c == ' ' || (unsigned)(c - '\t') <= '\r' - '\t'; }

// Within the line.
static inline void text_skip_blanks(Text *text) {
    while (text->at < text->end && is_blank(*text->at)) text->at++;
}

// Across lines.
static inline void text_skip_space(Text *text) {
    while (text->at < text->end && is_space(*text->at)) text->at++;
}

// A byte order mark. Files that were joined, as by cat, have one at the start of each part.
static inline void text_skip_mark(Text *text) {
    while (text_length(*text) >= 3 && memcmp(text->at, "\xef\xbb\xbf", 3) == 0) text->at += 3;
}

// Skips blanks, and says whether the line has nothing more.
static inline bool text_at_line_end(Text *text) {
    text_skip_blanks(text);
    return text->at == text->end || is_line_end(*text->at);
}

// Takes the rest of the line and exactly one line ending, and returns the former.
Text text_line(Text *text);
// Takes the next word of the line; it is empty if there is none.
Text text_word(Text *text);
// Without the space around it.
Text text_trim(Text text);

static inline bool text_equals(Text a, Text b) {
    return text_length(a) == text_length(b) && memcmp(a.at, b.at, text_length(a)) == 0;
}

// Compares with `lower_case`, whatever the letter case of `word`.
static inline bool text_is(Text word, const char *lower_case) {
    for (; word.at < word.end && *lower_case; word.at++, lower_case++)
        if ((*word.at >= 'A' && *word.at <= 'Z' ? *word.at - 'A' + 'a' : *word.at) != *lower_case)
            return false;
    return word.at == word.end && !*lower_case;
}

// Takes `lower_case`, in any letter case, if the text starts with it.
bool text_take(Text *text, const char *lower_case);
bool text_ends_with(Text text, const char *lower_case);
// A terminated copy to free(); NULL when out of memory.
char *text_copy(Text text);

// Skips space, and lines that start with '#'.
static inline void text_skip_comments(Text *text) {
    for (text_skip_space(text); text_peek(text) == '#'; text_skip_space(text)) text_line(text);
}

// These set "line N: ..." for the line that holds `at`, and return false. Counting the lines takes a pass
// over the file.
bool text_error(const InputFile *input, const char *at, Error *error, const char *format, ...) PRINTF_LIKE(4);
// "line 7: expected WHAT, found 'x'", or the end of the line or file.
bool text_expected(const InputFile *input, const char *at, const char *what, Error *error);

// Text is parsed in parallel in chunks of whole lines. The cuts depend only on the text.
enum { TEXT_CHUNK_BYTES = 1 << 20 };
static inline size_t text_chunk_count(Text text) { return text_length(text) / TEXT_CHUNK_BYTES + 1; }
// Empty if a line covers all of it. A line that ends with a backslash stays with the next.
Text text_chunk(Text text, size_t index);
