// Taking a file's values one by one, from text or from bytes.
#pragma once

#include "formats/common/number.h"
#include "formats/ply/elements.h"

typedef struct {
    const PlyFile *file;
    const Element *element;
    Text rest;
    size_t record;
    Error *error;
} Cursor;

// These name the line or the offset, and return false.
bool cursor_error(const Cursor *cursor, const char *format, ...) PRINTF_LIKE(2);
bool cursor_cut_short(const Cursor *cursor);

static inline bool cursor_value(Cursor *cursor, ScalarType type, double *value) {
    Encoding encoding = cursor->file->encoding;
    *value = 0;
    if (encoding == ENCODING_TEXT)
        return text_number(&cursor->rest, value) ||
               text_expected(cursor->file->input, cursor->rest.at, "a number", cursor->error);
    if (text_length(cursor->rest) < scalar_size(type)) return cursor_cut_short(cursor);
    const uint8_t *bytes = (const uint8_t *)cursor->rest.at;
    *value = encoding == ENCODING_BIG_ENDIAN ? scalar_read_big_endian(type, bytes) : scalar_read(type, bytes);
    cursor->rest.at += scalar_size(type);
    return true;
}

// Of a list, which the rest of the file must have room for.
bool cursor_length(Cursor *cursor, const Column *list, size_t *length);
bool cursor_skip_values(Cursor *cursor, ScalarType type, size_t count);
bool cursor_skip_property(Cursor *cursor, const Column *property);

// In text a record is a line, and there may be blank lines and comments between them.
static inline void cursor_start_record(Cursor *cursor) {
    if (cursor->file->encoding == ENCODING_TEXT) text_skip_comments(&cursor->rest);
}

static inline void cursor_end_record(Cursor *cursor) {
    if (cursor->file->encoding == ENCODING_TEXT && !text_at_line_end(&cursor->rest)) text_line(&cursor->rest);
}

// The last two corners of a triangle strip. Start from {0}.
typedef struct {
    double older, newer;
    size_t length;
} Strip;

// Takes the next index, of which -1 starts a new strip. Returns whether it completes a triangle, which the
// repeated indices that join strips do not.
static inline bool strip_advance(Strip *strip, double index, double triangle[3]) {
    bool flipped = strip->length % 2;
    triangle[flipped] = strip->older;
    triangle[!flipped] = strip->newer;
    triangle[2] = index;
    *strip = (Strip){strip->newer, index, index == -1 ? 0 : strip->length + 1};
    return strip->length >= 3 && triangle[0] != triangle[1] && triangle[0] != index && triangle[1] != index;
}
