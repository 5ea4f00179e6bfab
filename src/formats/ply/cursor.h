// Taking a table's values one by one, from text or from bytes.
#pragma once

#include "formats/number.h"
#include "formats/ply/table.h"

#include <string.h>

typedef struct {
    const Table *table;
    const Element *element;
    Text rest;
    size_t record;
    Error *error;
} Cursor;

// These name the line or the offset, and return false.
bool cursor_error(const Cursor *cursor, const char *format, ...) PRINTF_LIKE(2);
bool cursor_cut_short(const Cursor *cursor);

static inline double value_decode(const char *at, ValueType type, bool big_endian) {
#define DECODE(bits, result_type)                                     \
    do {                                                              \
        union {                                                       \
            uint##bits##_t raw;                                       \
            result_type result;                                       \
        } value;                                                      \
        memcpy(&value.raw, at, sizeof value.raw);                     \
        if (big_endian) value.raw = __builtin_bswap##bits(value.raw); \
        return (double)value.result;                                  \
    } while (0)
    switch (type) {
    case TYPE_INT8:
        return (int8_t)*at;
    case TYPE_INT16:
        DECODE(16, int16_t);
    case TYPE_UINT16:
        DECODE(16, uint16_t);
    case TYPE_INT32:
        DECODE(32, int32_t);
    case TYPE_UINT32:
        DECODE(32, uint32_t);
    case TYPE_INT64:
        DECODE(64, int64_t);
    case TYPE_UINT64:
        DECODE(64, uint64_t);
    case TYPE_FLOAT32:
        DECODE(32, float);
    case TYPE_FLOAT64:
        DECODE(64, double);
    default:
        return (uint8_t)*at;
    }
#undef DECODE
}

static inline bool cursor_value(Cursor *cursor, ValueType type, double *value) {
    Encoding encoding = cursor->table->encoding;
    *value = 0;
    if (encoding == ENCODING_TEXT)
        return text_number(&cursor->rest, value) ||
               text_expected(cursor->table->source, cursor->rest.at, "a number", cursor->error);
    if (text_length(cursor->rest) < type_size(type)) return cursor_cut_short(cursor);
    *value = value_decode(cursor->rest.at, type, encoding == ENCODING_BIG_ENDIAN);
    cursor->rest.at += type_size(type);
    return true;
}

// Of a list, which the rest of the file must have room for.
bool cursor_length(Cursor *cursor, const Property *list, size_t *length);
bool cursor_skip_values(Cursor *cursor, ValueType type, size_t count);
bool cursor_skip_property(Cursor *cursor, const Property *property);

// In text a record is a line, and there may be blank lines and comments between them.
static inline void cursor_start_record(Cursor *cursor) {
    if (cursor->table->encoding == ENCODING_TEXT) text_skip_comments(&cursor->rest);
}

static inline void cursor_end_record(Cursor *cursor) {
    if (cursor->table->encoding == ENCODING_TEXT && !text_at_line_end(&cursor->rest))
        text_line(&cursor->rest);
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
