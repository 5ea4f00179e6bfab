#include "formats/las/records.h"

#include "base/memory.h"

#include <float.h>

// Offsets in the header, and then in a record's own.
enum { GLOBAL_ENCODING = 6, RECORD_COUNT = 100, EXTENDED_START = 235, EXTENDED_COUNT = 243 };
enum { USER_ID = 2, RECORD_ID = 18, LENGTH = 20, HEAD_SIZE = 54, EXTENDED_HEAD_SIZE = 60 };

// Stops at a record that does not fit.
static void walk_records(const InputFile *input, uint64_t at, size_t count, size_t head_size,
                         LasRecords *found) {
    const struct {
        const char *user;
        int id;
        Text *body;
    } known[] = {
        {"LASF_Projection", 2112, &found->wkt},          {"LASF_Projection", 34735, &found->geo_keys},
        {"LASF_Projection", 34736, &found->geo_doubles}, {"LASF_Spec", 4, &found->extra_bytes},
        {"laszip encoded", 22204, &found->compression},  {"copc", 1, &found->copc}};
    for (; count > 0 && at <= input->size && input->size - at >= head_size; count--) {
        const char *head = (const char *)input->bytes + at, *body = head + head_size;
        uint64_t length =
            head_size == HEAD_SIZE ? SCALAR_AT(uint16_t, head + LENGTH) : SCALAR_AT(uint64_t, head + LENGTH);
        if (length > input->size - at - head_size) return;
        at += head_size + length;
        for (size_t i = 0; i < COUNT_OF(known); i++)
            if (SCALAR_AT(uint16_t, head + RECORD_ID) == known[i].id &&
                memcmp(head + USER_ID, known[i].user, strlen(known[i].user)) == 0)
                *known[i].body = (Text){body, body + length};
    }
}

LasRecords las_find_records(const InputFile *input, size_t header_size) {
    const uint8_t *header = input->bytes;
    LasRecords found = {.wkt = text_from_string("")};
    walk_records(input, header_size, SCALAR_AT(uint32_t, header + RECORD_COUNT), HEAD_SIZE, &found);
    if (header_size >= EXTENDED_COUNT + 4)
        walk_records(input, SCALAR_AT(uint64_t, header + EXTENDED_START),
                     SCALAR_AT(uint32_t, header + EXTENDED_COUNT), EXTENDED_HEAD_SIZE, &found);
    return found;
}

Crs las_read_system(const InputFile *input, const LasRecords *records, Scene *scene) {
    enum { WKT_BIT = 1 << 4 };
    GeoKeys keys = {(const uint8_t *)records->geo_keys.at, (const uint8_t *)records->geo_doubles.at,
                    text_length(records->geo_keys) / sizeof(uint16_t),
                    text_length(records->geo_doubles) / sizeof(double)};
    Crs crs = crs_from_wkt(records->wkt);
    bool prefers_wkt = input->bytes[GLOBAL_ENCODING] & WKT_BIT || !keys.shorts;
    return prefers_wkt && crs.kind != CRS_UNSTATED ? crs : crs_from_keys(&keys, scene);
}

// Offsets in the description of an attribute, and the bits of its options.
enum {
    TYPE = 2,
    OPTIONS = 3,
    NAME = 4,
    NAME_SIZE = 32,
    NO_DATA = 40,
    SCALE = 112,
    SHIFT = 136,
    DESCRIPTION_SIZE = 192
};
enum { HAS_NO_DATA = 1, HAS_SCALE = 8, HAS_SHIFT = 16 };

// Types 1 to 10 are single values, and the next two tens are pairs and triples of them.
static Column describe_attribute(const uint8_t *description) {
    static const ScalarType types[] = {SCALAR_UINT8,   SCALAR_INT8,   SCALAR_UINT16, SCALAR_INT16,
                                       SCALAR_UINT32,  SCALAR_INT32,  SCALAR_UINT64, SCALAR_INT64,
                                       SCALAR_FLOAT32, SCALAR_FLOAT64};
    const char *name = (const char *)description + NAME;
    int type = (description[TYPE] - 1) % 10, options = description[OPTIONS];
    Column column = {.name = text_trim((Text){name, name + strnlen(name, NAME_SIZE)}),
                     .type = types[type],
                     .components = (uint32_t)(description[TYPE] + 9) / 10,
                     .has_no_data = options & HAS_NO_DATA};
    column.no_data = scalar_read(type >= 8  ? SCALAR_FLOAT64
                                 : type % 2 ? SCALAR_INT64
                                            : SCALAR_UINT64,
                                 description + NO_DATA);
    if (column.type == SCALAR_FLOAT32) column.no_data = (float)clamp(column.no_data, -FLT_MAX, FLT_MAX);
    if (options & (HAS_SCALE | HAS_SHIFT))
        column.scale = options & HAS_SCALE ? SCALAR_AT(double, description + SCALE) : 1;
    if (options & HAS_SHIFT) column.shift = SCALAR_AT(double, description + SHIFT);
    return column;
}

bool las_describe_extra_bytes(const LasRecords *records, size_t offset, size_t record_size,
                              RecordLayout *layout, Scene *scene, Error *error) {
    enum { UNTYPED = 0, LAST_TYPE = 30 };
    for (size_t i = 0; offset < record_size && i < text_length(records->extra_bytes) / DESCRIPTION_SIZE;
         i++) {
        const uint8_t *description = (const uint8_t *)records->extra_bytes.at + i * DESCRIPTION_SIZE;
        if (description[TYPE] == UNTYPED) {
            offset += description[OPTIONS];
            continue;
        }
        Column column = describe_attribute(description);
        column.offset = offset;
        column.stride = record_size;
        offset += column.components * scalar_size(column.type);
        if (description[TYPE] > LAST_TYPE || offset > record_size) {
            scene_warn(scene, "extra attribute %zu does not fit the points; it and any after it are left out",
                       i + 1);
            break;
        }
        if (!layout_add(layout, column, error)) return false;
    }
    return true;
}
