#include "formats/las/system.h"

#include "base/scalar.h"

// Offsets in the header, and then in a record's own.
enum { GLOBAL_ENCODING = 6, RECORD_COUNT = 100, EXTENDED_START = 235, EXTENDED_COUNT = 243 };
enum { USER_ID = 2, RECORD_ID = 18, LENGTH = 20, HEAD_SIZE = 54, EXTENDED_HEAD_SIZE = 60 };
enum { WKT_BIT = 1 << 4, ID_WKT = 2112, ID_KEYS = 34735, ID_DOUBLES = 34736 };

typedef struct {
    GeoKeys keys;
    Text wkt;
} Statements;

// Stops at a record that does not fit, since the points do not depend on these.
static void walk_records(const InputFile *input, uint64_t at, size_t count, size_t head_size,
                         Statements *found) {
    for (; count > 0 && at <= input->size && input->size - at >= head_size; count--) {
        const uint8_t *head = input->bytes + at, *body = head + head_size;
        uint64_t length =
            head_size == HEAD_SIZE ? SCALAR_AT(uint16_t, head + LENGTH) : SCALAR_AT(uint64_t, head + LENGTH);
        if (length > input->size - at - head_size) return;
        at += head_size + length;
        int id =
            memcmp(head + USER_ID, "LASF_Projection", 15) == 0 ? SCALAR_AT(uint16_t, head + RECORD_ID) : 0;
        if (id == ID_WKT) found->wkt = (Text){(const char *)body, (const char *)body + length};
        if (id == ID_KEYS) found->keys.shorts = body, found->keys.short_count = length / 2;
        if (id == ID_DOUBLES) found->keys.doubles = body, found->keys.double_count = length / 8;
    }
}

Crs las_read_system(const InputFile *input, size_t header_size, Scene *scene) {
    const uint8_t *header = input->bytes;
    Statements found = {.wkt = text_from_string("")};
    walk_records(input, header_size, SCALAR_AT(uint32_t, header + RECORD_COUNT), HEAD_SIZE, &found);
    if (header_size >= EXTENDED_COUNT + 4)
        walk_records(input, SCALAR_AT(uint64_t, header + EXTENDED_START),
                     SCALAR_AT(uint32_t, header + EXTENDED_COUNT), EXTENDED_HEAD_SIZE, &found);
    Crs crs = crs_from_wkt(found.wkt);
    bool prefers_wkt = header[GLOBAL_ENCODING] & WKT_BIT || !found.keys.shorts;
    return prefers_wkt && crs.kind != CRS_UNSTATED ? crs : crs_from_keys(&found.keys, scene);
}
