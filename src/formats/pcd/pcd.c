// The Point Cloud Library's format: a header of keywords, then text, records, or LZF-compressed columns.
#include "base/memory.h"
#include "formats/common/cloud_binary.h"
#include "formats/common/cloud_text.h"
#include "formats/common/column_names.h"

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
    Text lines[KEYS]; // after the keyword; NULL if it is absent
    Text body;
    RecordLayout layout; // until the columns are placed, each one's stride is its own size in bytes
    size_t point_size, padding_size;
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

static bool take_field(const InputFile *input, Header *header, Column *column, Error *error) {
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
    column->type = scalar_type(kind, (size_t)size);
    column->components = (uint32_t)count;
    column->stride = (size_t)(size * count);
    return true;
}

static bool is_padding(const Column *column) { return text_is_empty(column->name); }

static bool add_column(const InputFile *input, Header *header, Column column, Error *error) {
    Text name = column.name;
    if (text_is(name, "_")) column.name.end = name.at;
    header->point_size += column.stride;
    header->padding_size += is_padding(&column) ? column.stride : 0;
    Role role = role_named(name);
    Column *rival = role == ROLE_NONE ? NULL : layout_find(&header->layout, role);
    if (rival && role <= ROLE_Z && text_length(name) == 1) { // "z" outranks "height"
        rival->role = ROLE_NONE;
        rival->optional = true;
        header->layout.roles &= ~(1U << role);
    } else if (rival) {
        role = ROLE_NONE;
    }
    size_t size = column.stride / column.components;
    if (role != ROLE_NONE && (column.type == SCALAR_NONE || (role == ROLE_PACKED_COLOUR && size != 4)))
        return text_error(input, name.at, error, "the field %.*s cannot have a size of %zu",
                          (int)text_length(name), name.at, size);
    column.role = role;
    column.optional = role == ROLE_NONE;
    return layout_add(&header->layout, column, error);
}

static bool read_fields(const InputFile *input, Header *header, Error *error) {
    Text *names = &header->lines[KEY_FIELDS];
    if (!names->at)
        return text_error(input, header->lines[KEY_DATA].at, error, "expected a FIELDS line before DATA");
    for (int index = 0; !text_at_line_end(names); index++) {
        if (index == MAX_FIELDS)
            return text_error(input, names->at, error, "more than %d fields", MAX_FIELDS);
        Column column = {.name = text_word(names)};
        if (!take_field(input, header, &column, error) ||
            (column.components > 0 && !add_column(input, header, column, error)))
            return false;
    }
    return layout_has(&header->layout, ROLE_X, ROLE_Z) ||
           text_error(input, names->at, error, "expected the fields x, y and z");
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

static bool read_text(const InputFile *input, Header *header, Scene *scene, Error *error) {
    RecordLayout *layout = &header->layout;
    layout->encoding = ENCODING_TEXT;
    layout->dialect.separator = ' ';
    for (size_t i = 0, cell = 0; i < layout->column_count; cell += layout->columns[i++].components)
        layout->columns[i].offset = cell;
    TextCloud cloud = {
        .layout = layout, .rows = {header->body.at, text_of(input).end}, .declared = header->point_count};
    if (cloud.rows.end < cloud.rows.at) cloud.rows.end = cloud.rows.at;
    return cloud_read_text(&cloud, input, scene, error);
}

// Compressed data holds each column's values together, and may leave the padding out.
static BinaryCloud locate(Header *header, const uint8_t *data, bool by_column, bool padded) {
    RecordLayout *layout = &header->layout;
    layout->encoding = ENCODING_LITTLE_ENDIAN;
    size_t count = (size_t)header->point_count, before = 0;
    for (Column *column = layout->columns; column < layout->columns + layout->column_count; column++) {
        if (is_padding(column) && !padded) column->stride = 0;
        column->offset = by_column ? before * count : before;
        before += column->stride;
        if (!by_column) column->stride = header->point_size;
        if (column->role == ROLE_PACKED_COLOUR) column->type = SCALAR_UINT32;
    }
    return (BinaryCloud){layout, data, count, .in_file = !by_column};
}

static bool read_binary(const InputFile *input, Header *header, Scene *scene, Error *error) {
    size_t fit = text_length(header->body) / header->point_size;
    if ((size_t)header->point_count > fit)
        return error_set(error, "offset %zu: cut short after %zu of %" PRId64 " points", input->size, fit,
                         header->point_count);
    BinaryCloud cloud = locate(header, (const uint8_t *)header->body.at, false, true);
    cloud_warn_of_rest(cloud.data, text_length(header->body), cloud.count, header->point_size, scene);
    return cloud_read_binary(&cloud, input, scene, error);
}

static bool read_compressed(const InputFile *input, Header *header, Scene *scene, Error *error) {
    const uint8_t *start = (const uint8_t *)header->body.at;
    size_t offset = (size_t)(start - input->bytes), room = text_length(header->body);
    if (room < 8 || SCALAR_AT(uint32_t, start) > room - 8)
        return error_set(error, "offset %zu: cut short in the compressed points", input->size);
    uint32_t packed = SCALAR_AT(uint32_t, start), size = SCALAR_AT(uint32_t, start + 4);
    size_t count = (size_t)header->point_count, each = size / count;
    bool padded = each == header->point_size;
    if (size % count != 0 || (!padded && each != header->point_size - header->padding_size))
        return error_set(error, "offset %zu: %" PRIu32 " bytes do not match %zu points of %zu bytes",
                         offset + 4, size, count, header->point_size);
    if (size > (uint64_t)packed * LZF_BEST_RATIO)
        return error_set(error, "offset %zu: %" PRIu32 " compressed bytes cannot hold %" PRIu32, offset,
                         packed, size);
    uint8_t *data = memory_array(size, 1);
    if (!data) return error_out_of_memory(error);
    bool ok = lzf_decompress(start + 8, packed, data, size) == size ||
              error_set(error, "offset %zu: the compressed points are damaged", offset + 8);
    input_consume(input, start, room);
    BinaryCloud cloud = locate(header, data, true, padded);
    ok = ok && cloud_read_binary(&cloud, input, scene, error);
    free(data);
    return ok;
}

static bool read_file(const InputFile *input, Header *header, Scene *scene, Error *error) {
    if (!split_header(input, header, error) || !read_fields(input, header, error) ||
        !read_counts(input, header, error))
        return false;
    if (header->point_count == 0) return error_set(error, "the header counts no points");
    // Rows and columns come from a depth camera, whose y points down its picture.
    scene->up = header->height > 1 ? (Vec3){0, -1, 0} : (Vec3){0, 0, 1};
    Text encoding = text_word(&header->lines[KEY_DATA]);
    if (text_is(encoding, "ascii")) return read_text(input, header, scene, error);
    if (text_is(encoding, "binary")) return read_binary(input, header, scene, error);
    if (text_is(encoding, "binary_compressed")) return read_compressed(input, header, scene, error);
    return text_expected(input, encoding.at, "ascii, binary or binary_compressed", error);
}

static bool read_pcd(const InputFile *input, Scene *scene, Error *error) {
    Header header = {0};
    bool ok = read_file(input, &header, scene, error);
    layout_release(&header.layout);
    return ok;
}

const Reader pcd_reader = {{"pcd", "Point Cloud Library", "pcd", "application/x-pcd"}, probe, read_pcd, NULL};
