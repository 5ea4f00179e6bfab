#include "formats/ply/cursor.h"

#include <stdarg.h>
#include <stdio.h>

bool cursor_error(const Cursor *cursor, const char *format, ...) {
    const InputFile *input = cursor->file->input;
    Error cause;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause.message, sizeof cause.message, format, arguments);
    va_end(arguments);
    if (cursor->file->encoding == ENCODING_TEXT)
        return text_error(input, cursor->rest.at, cursor->error, "%s", cause.message);
    return error_set(cursor->error, "offset %td: %s", cursor->rest.at - (const char *)input->bytes,
                     cause.message);
}

bool cursor_cut_short(const Cursor *cursor) {
    Text name = cursor->element->name;
    return cursor_error(cursor, "the file ends after %zu of the %zu %.*s records that it declares",
                        cursor->record, cursor->element->count,
                        text_length(name) < 40 ? (int)text_length(name) : 40, name.at);
}

bool cursor_length(Cursor *cursor, const Column *list, size_t *length) {
    double value;
    *length = 0;
    if (!cursor_value(cursor, list->length_type, &value)) return false;
    if (!(value >= 0 && value <= UINT32_MAX) || value != (uint32_t)value)
        return cursor_error(cursor, "expected the length of a list, found %.10g", value);
    *length = (uint32_t)value;
    size_t each = cursor->file->encoding == ENCODING_TEXT ? 1 : scalar_size(list->type);
    return *length * each <= text_length(cursor->rest) || cursor_cut_short(cursor);
}

bool cursor_skip_values(Cursor *cursor, ScalarType type, size_t count) {
    if (cursor->file->encoding != ENCODING_TEXT) {
        if (count * scalar_size(type) > text_length(cursor->rest)) return cursor_cut_short(cursor);
        cursor->rest.at += count * scalar_size(type);
        return true;
    }
    for (size_t i = 0; i < count; i++)
        if (text_is_empty(text_word(&cursor->rest)))
            return text_expected(cursor->file->input, cursor->rest.at, "a number", cursor->error);
    return true;
}

bool cursor_skip_property(Cursor *cursor, const Column *property) {
    size_t length = 1;
    return (!property->is_list || cursor_length(cursor, property, &length)) &&
           cursor_skip_values(cursor, property->type, length);
}
