// The Point Cloud Library's format: a header of keywords, then text, records, or LZF-compressed columns.
#include "base/memory.h"
#include "formats/common/number.h"
#include "formats/points/records.h"
#include "formats/points/table.h"

#include <inttypes.h>
#include <lzf.h>

enum {
    MAX_VALUES_IN_FIELD = 1 << 20,
    MAX_FIELDS = 1024,
    LZF_BEST_RATIO = 88, // three bytes stand for at most 264
};

typedef enum {
    KEY_FIELDS,
    KEY_SIZE,
    KEY_TYPE,
    KEY_COUNT,
    KEY_WIDTH,
    KEY_HEIGHT,
    KEY_POINTS,
    KEY_DATA,
    KEYS
} Key;

static const char *const keys[KEYS] = {"fields", "size",   "type",   "count",
                                       "width",  "height", "points", "data"};

typedef struct {
    bool present;
    ScalarType type;
    size_t size, count;
    size_t values_before, bytes_before, padding_before;
} Place;

typedef struct {
    Text lines[KEYS]; // after the keyword; NULL if it is absent
    Text body;
    Place places[POINT_FIELD_COUNT];
    Place end; // what lies before it is a whole point
    int64_t point_count, height;
} Header;

static Key key_named(Text word) {
    Key key = 0;
    while (key < KEYS && !text_is(word, keys[key])) key++;
    return text_is(word, "columns") ? KEY_FIELDS : key; // as the oldest files call it
}

static Match probe(const InputFile *input) {
    enum { PROBE_BYTES = 4096 };
    Text text = text_of(input);
    if (text_length(text) > PROBE_BYTES) text.end = text.at + PROBE_BYTES;
    while (!text_is_empty(text)) {
        Text line = text_line(&text), word = text_word(&line);
        if (key_named(word) == KEY_FIELDS) return MATCH_CERTAIN;
        if (!text_is_empty(word) && *word.at != '#' && !text_is(word, "version")) break;
    }
    return MATCH_NO;
}

static bool split_header(const InputFile *input, Header *header, Error *error) {
    header->body = (Text){text_of(input).at, (const char *)input->bytes + input->size};
    while (!header->lines[KEY_DATA].at) {
        if (text_is_empty(header->body)) return text_expected(input, header->body.at, "a DATA line", error);
        Text line = text_line(&header->body), word = text_word(&line);
        Key key = key_named(word);
        if (key < KEYS)
            header->lines[key] = line;
        else if (!text_is_empty(word) && *word.at != '#' && !text_is(word, "version") &&
                 !text_is(word, "viewpoint"))
            return text_expected(input, word.at, "a PCD keyword such as FIELDS or DATA", error);
    }
    return true;
}

// Takes the line's next number, if the header has that line.
static bool take_count(const InputFile *input, Text *line, int64_t most, int64_t *count, Error *error) {
    if (!line->at) return true;
    Text start = *line;
    if (!text_integer(line, count) || *count < 0) return text_expected(input, start.at, "a count", error);
    return *count <= most || text_error(input, start.at, error,
                                        "a count of %" PRId64 " is over the limit of %" PRId64, *count, most);
}

static bool take_field(const InputFile *input, Header *header, Place *place, Error *error) {
    int64_t size = 4, count = 1;
    if (!take_count(input, &header->lines[KEY_SIZE], 8, &size, error) ||
        !take_count(input, &header->lines[KEY_COUNT], MAX_VALUES_IN_FIELD, &count, error))
        return false;
    ScalarClass kind = SCALAR_REAL;
    if (header->lines[KEY_TYPE].at) {
        Text letter = text_word(&header->lines[KEY_TYPE]);
        kind = text_is(letter, "i") ? SCALAR_SIGNED : text_is(letter, "u") ? SCALAR_UNSIGNED : SCALAR_REAL;
        if (kind == SCALAR_REAL && !text_is(letter, "f"))
            return text_expected(input, letter.at, "the type F, I or U", error);
    }
    *place = header->end;
    place->present = true;
    place->type = scalar_type(kind, (size_t)size);
    place->size = (size_t)size;
    place->count = (size_t)count;
    return true;
}

static bool read_fields(const InputFile *input, Header *header, Error *error) {
    Text *names = &header->lines[KEY_FIELDS];
    if (!names->at)
        return text_error(input, header->lines[KEY_DATA].at, error, "expected a FIELDS line before DATA");
    for (int index = 0; !text_at_line_end(names); index++) {
        if (index == MAX_FIELDS)
            return text_error(input, names->at, error, "more than %d fields", MAX_FIELDS);
        Text name = text_word(names);
        Place place = {0};
        if (!take_field(input, header, &place, error)) return false;
        header->end.values_before += place.count;
        header->end.bytes_before += place.size * place.count;
        if (text_is(name, "_")) header->end.padding_before += place.size * place.count;
        PointField field = point_field_named(name);
        if (field == POINT_FIELD_COUNT || place.count == 0) continue;
        if (header->places[field].present && text_length(name) > 1) continue; // "z" outranks "height"
        if (place.type == SCALAR_NONE || (field == POINT_PACKED_COLOUR && place.size != 4))
            return text_error(input, name.at, error, "the field %.*s cannot have a size of %zu",
                              (int)text_length(name), name.at, place.size);
        if (!header->places[field].present || field <= POINT_Z) header->places[field] = place;
    }
    if (header->places[POINT_X].present && header->places[POINT_Y].present && header->places[POINT_Z].present)
        return true;
    return text_error(input, names->at, error, "expected the fields x, y and z");
}

static bool read_counts(const InputFile *input, Header *header, Error *error) {
    const int64_t most = MESH_MAX_PRIMITIVES;
    int64_t width = 0;
    header->height = 1;
    if (!header->lines[KEY_POINTS].at && !header->lines[KEY_WIDTH].at)
        return text_error(input, header->lines[KEY_DATA].at, error, "expected a POINTS line before DATA");
    if (!take_count(input, &header->lines[KEY_WIDTH], most, &width, error) ||
        !take_count(input, &header->lines[KEY_HEIGHT], most, &header->height, error))
        return false;
    header->point_count = width * header->height;
    return take_count(input, &header->lines[KEY_POINTS], most, &header->point_count, error);
}

static bool read_text(const InputFile *input, const Header *header, Scene *scene, Error *error) {
    PointTable table = {.rows = {header->body.at, text_of(input).end},
                        .dialect = {.separator = ' '},
                        .declared = header->point_count,
                        .real_colour = header->places[POINT_PACKED_COLOUR].type == SCALAR_FLOAT32};
    if (table.rows.end < table.rows.at) table.rows.end = table.rows.at;
    for (PointField field = 0; field < POINT_FIELD_COUNT; field++)
        if (header->places[field].present)
            point_table_assign(&table, header->places[field].values_before, field);
    return point_table_read(&table, input, scene, error);
}

// Compressed data holds each field's values together, and may leave the padding out.
static Records locate(const Header *header, const uint8_t *data, bool by_field, bool padded) {
    Records records = {
        .count = (size_t)header->point_count, .scale = {1, 1, 1}, .in_file = by_field ? NULL : data};
    for (PointField field = 0; field < POINT_FIELD_COUNT; field++) {
        const Place *place = &header->places[field];
        if (!place->present) continue;
        size_t before = place->bytes_before - (padded ? 0 : place->padding_before);
        records.columns[field] =
            (RecordColumn){data + before * (by_field ? records.count : 1),
                           by_field ? place->size * place->count : header->end.bytes_before,
                           field == POINT_PACKED_COLOUR ? SCALAR_UINT32 : place->type};
    }
    return records;
}

static bool read_binary(const InputFile *input, const Header *header, Scene *scene, Error *error) {
    size_t fit = text_length(header->body) / header->end.bytes_before;
    if ((size_t)header->point_count > fit)
        return error_set(error, "offset %zu: cut short after %zu of %" PRId64 " points", input->size, fit,
                         header->point_count);
    Records records = locate(header, (const uint8_t *)header->body.at, false, true);
    point_records_warn_of_rest(records.in_file, text_length(header->body), records.count,
                               header->end.bytes_before, scene);
    return point_records_read(&records, input, scene, error);
}

static bool read_compressed(const InputFile *input, const Header *header, Scene *scene, Error *error) {
    const uint8_t *start = (const uint8_t *)header->body.at;
    size_t offset = (size_t)(start - input->bytes), room = text_length(header->body);
    if (room < 8 || SCALAR_AT(uint32_t, start) > room - 8)
        return error_set(error, "offset %zu: cut short in the compressed points", input->size);
    uint32_t packed = SCALAR_AT(uint32_t, start), size = SCALAR_AT(uint32_t, start + 4);
    size_t count = (size_t)header->point_count, each = size / count;
    bool padded = each == header->end.bytes_before;
    if (size % count != 0 || (!padded && each != header->end.bytes_before - header->end.padding_before))
        return error_set(error, "offset %zu: %" PRIu32 " bytes do not match %zu points of %zu bytes",
                         offset + 4, size, count, header->end.bytes_before);
    if (size > (uint64_t)packed * LZF_BEST_RATIO)
        return error_set(error, "offset %zu: %" PRIu32 " compressed bytes cannot hold %" PRIu32, offset,
                         packed, size);
    uint8_t *data = memory_array(size, 1);
    if (!data) return error_out_of_memory(error);
    bool ok = lzf_decompress(start + 8, packed, data, size) == size ||
              error_set(error, "offset %zu: the compressed points are damaged", offset + 8);
    input_consume(input, start, room);
    Records records = locate(header, data, true, padded);
    ok = ok && point_records_read(&records, input, scene, error);
    free(data);
    return ok;
}

static bool read_pcd(const InputFile *input, Scene *scene, Error *error) {
    Header header = {0};
    if (!split_header(input, &header, error) || !read_fields(input, &header, error) ||
        !read_counts(input, &header, error))
        return false;
    if (header.point_count == 0) return error_set(error, "the header counts no points");
    // Rows and columns come from a depth camera, whose y points down its picture.
    scene->up = header.height > 1 ? (Vec3){0, -1, 0} : (Vec3){0, 0, 1};
    Text encoding = text_word(&header.lines[KEY_DATA]);
    if (text_is(encoding, "ascii")) return read_text(input, &header, scene, error);
    if (text_is(encoding, "binary")) return read_binary(input, &header, scene, error);
    if (text_is(encoding, "binary_compressed")) return read_compressed(input, &header, scene, error);
    return text_expected(input, encoding.at, "ascii, binary or binary_compressed", error);
}

const Reader pcd_reader = {{"pcd", "Point Cloud Library", "pcd", "application/x-pcd"}, probe, read_pcd};
