#include "formats/common/text.h"

#include "base/memory.h"

#include <iconv.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { SAMPLE_BYTES = 8192, LONGEST_QUOTE = 40, CTRL_Z = 0x1a };

// Notepad and PowerShell save text as UTF-16 behind a byte order mark. So may the header of a binary STL be,
// but NULs soon follow it.
static bool is_utf16(const InputFile *input) {
    const uint8_t *bytes = input->bytes;
    if (input->size < 4 || (memcmp(bytes, "\xff\xfe", 2) != 0 && memcmp(bytes, "\xfe\xff", 2) != 0))
        return false;
    size_t high = bytes[0] == 0xff;
    bool has_ascii = false; // every format has some, though a title may come first
    for (size_t i = 2; i + 1 < input->size && i < SAMPLE_BYTES / 2; i += 2) {
        if (!bytes[i] && !bytes[i + 1]) return false;
        has_ascii |= !bytes[i + high] && (i == 2 || is_line_end((char)bytes[i + 1 - high]));
    }
    return has_ascii;
}

bool text_make_utf8(InputFile *input, char **copy, Error *error) {
    *copy = NULL;
    if (!is_utf16(input)) return true;
    char *in = (char *)input->bytes + 2; // iconv() only reads it
    size_t in_left = input->size - 2, out_left = in_left / 2 * 3;
    char *out = *copy = memory_array(out_left, 1);
    if (!out) return error_out_of_memory(error);
    iconv_t converter = iconv_open("UTF-8", input->bytes[0] == 0xff ? "UTF-16LE" : "UTF-16BE");
    if ((intptr_t)converter != -1) {
        iconv(converter, &in, &in_left, &out, &out_left);
        iconv_close(converter);
    }
    if (in_left > 0) return error_set(error, "offset %zu: not valid UTF-16", input->size - in_left);
    input->bytes = (const uint8_t *)*copy;
    input->size = (size_t)(out - *copy);
    input->mapped = false;
    return true;
}

static Text without_mark(const InputFile *input, size_t size) {
    Text text = {(const char *)input->bytes, (const char *)input->bytes + size};
    text_skip_mark(&text);
    return text;
}

static Text without_padding(Text text) {
    while (text.end > text.at && (text.end[-1] == '\0' || text.end[-1] == CTRL_Z)) text.end--;
    return text;
}

Text text_of(const InputFile *input) {
    enum { MOST_PADDING = 4096 }; // more is what remains of a download that stopped
    Text text = without_mark(input, input->size);
    Text tail = {text_length(text) > MOST_PADDING ? text.end - MOST_PADDING : text.at, text.end};
    return (Text){text.at, without_padding(tail).end};
}

Text text_sample(const InputFile *input) {
    Text text = input->size > SAMPLE_BYTES ? without_mark(input, SAMPLE_BYTES) : text_of(input);
    for (const char *at = text.at; at < text.end; at++)
        if ((unsigned char)*at < '\t') return (Text){text.at, text.at};
    return text;
}

// Eight bytes at a time, until one of them is at most CR.
static const char *find_line_end(const char *at, const char *end) {
    const uint64_t ones = UINT64_MAX / 255;
    while (at < end) {
        if (end - at >= 8) {
            uint64_t bytes;
            memcpy(&bytes, at, 8);
            uint64_t low = (bytes - ones * ('\r' + 1)) & ~bytes & ones * 0x80;
            at += low ? __builtin_ctzll(low) / 8 : 8;
            if (!low) continue;
        }
        if (is_line_end(*at)) break;
        at++;
    }
    return at;
}

Text text_line(Text *text) {
    Text line = {text->at, find_line_end(text->at, text->end)};
    text->at = line.end;
    if (text_peek(text) == '\r') text->at++;
    if (text_peek(text) == '\n') text->at++;
    return line;
}

Text text_word(Text *text) {
    text_skip_blanks(text);
    const char *start = text->at;
    while (text->at < text->end && !is_blank(*text->at) && !is_line_end(*text->at)) text->at++;
    return (Text){start, text->at};
}

Text text_trim(Text text) {
    text_skip_space(&text);
    while (text.end > text.at && is_space(text.end[-1])) text.end--;
    return text;
}

bool text_take(Text *text, const char *lower_case) {
    size_t length = strlen(lower_case);
    bool found = text_length(*text) >= length && text_is((Text){text->at, text->at + length}, lower_case);
    if (found) text->at += length;
    return found;
}

bool text_ends_with(Text text, const char *lower_case) {
    size_t length = strlen(lower_case);
    return text_length(text) >= length && text_is((Text){text.end - length, text.end}, lower_case);
}

char *text_copy(Text text) { return strndup(text.at ? text.at : "", text_length(text)); }

static size_t line_number(const InputFile *input, const char *at) {
    const char *text = (const char *)input->bytes;
    size_t line = 1, offset = (size_t)(at - text);
    for (size_t start = 0; start < offset; start += TEXT_CHUNK_BYTES) {
        size_t stop = offset - start < TEXT_CHUNK_BYTES ? offset : start + TEXT_CHUNK_BYTES;
        unsigned ends = start == 0 && is_line_end(text[0]);
        for (size_t i = start + (start == 0); i < stop; i++)
            ends += (text[i] == '\r') | ((text[i] == '\n') & (text[i - 1] != '\r'));
        line += ends;
        input_consume(input, text + start, stop - start);
    }
    return line;
}

bool text_error(const InputFile *input, const char *at, Error *error, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
    return error_prefix(error, "line %zu", line_number(input, at));
}

bool text_expected(const InputFile *input, const char *at, const char *what, Error *error) {
    Text rest = {at, (const char *)input->bytes + input->size};
    text_skip_blanks(&rest);
    if (text_length(rest) > LONGEST_QUOTE) rest.end = rest.at + LONGEST_QUOTE;
    Text word = text_word(&rest);
    if (text_is_empty(word))
        return text_error(input, at, error, "expected %s, found the end of the %s", what,
                          text_is_empty(rest) ? "file" : "line");
    for (const char *c = word.at; c < word.end; c++)
        if ((unsigned char)*c < ' ')
            return text_error(input, at, error, "expected %s, found binary data", what);
    return text_error(input, at, error, "expected %s, found '%.*s'", what, (int)text_length(word), word.at);
}

static bool follows_backslash(Text text, const char *line_end) {
    if (line_end > text.at && line_end < text.end && *line_end == '\n' && line_end[-1] == '\r') line_end--;
    while (line_end > text.at && is_blank(line_end[-1])) line_end--;
    return line_end > text.at && line_end[-1] == '\\';
}

// Where the first line starts that follows a line end in the index'th megabyte; NULL if there is none.
static const char *find_cut(Text text, size_t index) {
    if (index == 0) return text.at;
    if (index >= text_chunk_count(text)) return text.end;
    Text rest = {text.at + index * TEXT_CHUNK_BYTES, text.end};
    const char *limit = text_length(rest) > TEXT_CHUNK_BYTES ? rest.at + TEXT_CHUNK_BYTES : rest.end;
    while (rest.at < limit && (rest.at = find_line_end(rest.at, limit)) < limit)
        if (!follows_backslash(text, text_line(&rest).end)) return rest.at;
    return NULL;
}

Text text_chunk(Text text, size_t index) {
    const char *start = find_cut(text, index), *end = NULL;
    if (!start) return (Text){text.end, text.end};
    while (!end) end = find_cut(text, ++index);
    return (Text){start, end > start ? end : start}; // they can cross if the file is being written
}
