#include "formats/dxf/records.h"

#include "base/memory.h"
#include "base/scalar.h"
#include "formats/common/number.h"

static const char binary_signature[] = "AutoCAD Binary DXF\r\n\x1a"; // with its terminator

enum { COMMENT = 999, LAST_CODE = 1071, LONG_CODE_FOLLOWS = 255 };

// SCALAR_NONE for strings, and for chunks of bytes.
static ScalarType type_of(int code) {
    static const struct {
        int first, last;
        ScalarType type;
    } ranges[] = {{10, 59, SCALAR_FLOAT64},   {60, 79, SCALAR_INT16},     {90, 99, SCALAR_INT32},
                  {110, 149, SCALAR_FLOAT64}, {160, 169, SCALAR_INT64},   {170, 179, SCALAR_INT16},
                  {210, 239, SCALAR_FLOAT64}, {270, 289, SCALAR_INT16},   {290, 299, SCALAR_UINT8},
                  {370, 389, SCALAR_INT16},   {400, 409, SCALAR_INT16},   {420, 429, SCALAR_INT32},
                  {440, 459, SCALAR_INT32},   {460, 469, SCALAR_FLOAT64}, {1010, 1059, SCALAR_FLOAT64},
                  {1060, 1070, SCALAR_INT16}, {1071, 1071, SCALAR_INT32}};
    for (size_t i = 0; i < COUNT_OF(ranges) && code >= ranges[i].first; i++)
        if (code <= ranges[i].last) return ranges[i].type;
    return SCALAR_NONE;
}

static bool is_binary(const InputFile *input) {
    return input->size > sizeof binary_signature + 2 &&
           memcmp(input->bytes, binary_signature, sizeof binary_signature) == 0;
}

Match dxf_probe(const InputFile *input) {
    Text text = text_sample(input);
    for (int64_t code = COMMENT; code == COMMENT;) {
        text_skip_space(&text);
        Text line = text_line(&text);
        if (!text_integer(&line, &code) || !text_at_line_end(&line)) break;
        if (text_is(text_trim(text_line(&text)), "section") && code == 0) return MATCH_CERTAIN;
    }
    return is_binary(input) ? MATCH_CERTAIN : MATCH_NO;
}

static bool blame_place(const DxfRecords *records, const char *at, Error *error) {
    if (records->code_size)
        return error_prefix(error, "offset %td", at - (const char *)records->input->bytes);
    Error cause = *error;
    return text_error(records->input, at, error, "%s", cause.message);
}

bool dxf_blame(const DxfRecords *records, Error *error) {
    return blame_place(records, records->type.at, error);
}

static bool cut_short(const DxfRecords *records, Error *error) {
    error_set(error, "the file is cut short");
    return blame_place(records, records->rest.end, error);
}

static bool read_text_group(DxfRecords *records, DxfGroup *group, Error *error) {
    Text *rest = &records->rest;
    text_skip_space(rest);
    if (text_is_empty(*rest)) return cut_short(records, error);
    const char *start = rest->at;
    int64_t code;
    if (!text_integer(rest, &code) || !text_at_line_end(rest) || code < -5 || code > LAST_CODE)
        return text_expected(records->input, start, "a group code", error);
    text_line(rest);
    *group = (DxfGroup){(int)code, text_trim(text_line(rest)), 0};
    Text value = group->text;
    if (type_of(group->code) == SCALAR_NONE || text_is_empty(value)) return true;
    return text_number(&value, &group->number) || text_expected(records->input, value.at, "a number", error);
}

static bool take_scalar(Text *rest, ScalarType type, double *value) {
    if (text_length(*rest) < scalar_size(type)) return false;
    *value = scalar_read(type, (const uint8_t *)rest->at);
    rest->at += scalar_size(type);
    return true;
}

static bool take_binary_group(DxfRecords *records, DxfGroup *group) {
    Text *rest = &records->rest;
    double code, length;
    if (!take_scalar(rest, records->code_size == 1 ? SCALAR_UINT8 : SCALAR_INT16, &code)) return false;
    if (records->code_size == 1 && code == LONG_CODE_FOLLOWS && !take_scalar(rest, SCALAR_INT16, &code))
        return false;
    *group = (DxfGroup){(int)code, {rest->at, rest->at}, 0};
    if (type_of(group->code) != SCALAR_NONE) return take_scalar(rest, type_of(group->code), &group->number);
    if ((code >= 310 && code <= 319) || code == 1004) {
        if (!take_scalar(rest, SCALAR_UINT8, &length) || (size_t)length > text_length(*rest)) return false;
        rest->at += (size_t)length;
        return true;
    }
    group->text.end = memchr(rest->at, 0, text_length(*rest));
    if (group->text.end) rest->at = group->text.end + 1;
    return group->text.end;
}

static bool read_groups(DxfRecords *records, Error *error) {
    for (records->count = 0;;) {
        DxfGroup group = {0};
        if (records->code_size ? !take_binary_group(records, &group) && !cut_short(records, error)
                               : !read_text_group(records, &group, error))
            return false;
        if (group.code == 0) {
            records->ahead = group;
            return true;
        }
        if (!ARRAY_RESERVE(records->groups, records->capacity, records->count + 1))
            return error_out_of_memory(error);
        records->groups[records->count++] = group;
    }
}

bool dxf_records_open(DxfRecords *records, const InputFile *input, Error *error) {
    const char *bytes = (const char *)input->bytes;
    *records = (DxfRecords){.input = input, .rest = text_of(input), .consumed = bytes};
    if (is_binary(input)) {
        // The first code is 0, which took one byte until release 13.
        records->rest = (Text){bytes + sizeof binary_signature, bytes + input->size};
        records->code_size = records->rest.at[1] ? 1 : 2;
    }
    return read_groups(records, error);
}

bool dxf_records_next(DxfRecords *records, Error *error) {
    records->type = records->ahead.text;
    records->count = 0;
    if (records->rest.at - records->consumed > TEXT_CHUNK_BYTES) {
        if (!input_consume(records->input, records->consumed, (size_t)(records->rest.at - records->consumed)))
            return error_set(error, "cancelled");
        records->consumed = records->rest.at;
    }
    return text_is(records->type, "eof") || read_groups(records, error);
}

static const DxfGroup *find(const DxfRecords *record, int code) {
    for (size_t i = 0; i < record->count; i++)
        if (record->groups[i].code == code) return &record->groups[i];
    return NULL;
}

double dxf_number(const DxfRecords *record, int code, double otherwise) {
    const DxfGroup *group = find(record, code);
    return group ? group->number : otherwise;
}

int dxf_integer(const DxfRecords *record, int code, int otherwise) {
    return dxf_whole(dxf_number(record, code, otherwise));
}

Text dxf_text(const DxfRecords *record, int code) {
    const DxfGroup *group = find(record, code);
    return group ? group->text : text_from_string("");
}

Vec3 dxf_point(const DxfRecords *record, int code, Vec3 otherwise) {
    if (!find(record, code) && !find(record, code + 10) && !find(record, code + 20)) return otherwise;
    return (Vec3){dxf_number(record, code, 0), dxf_number(record, code + 10, 0),
                  dxf_number(record, code + 20, 0)};
}
