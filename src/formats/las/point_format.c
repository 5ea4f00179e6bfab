#include "formats/las/point_format.h"

#include "base/memory.h"

#include <assert.h>

// The offsets of the parts that not every format has; 0 for none. The pointers into waveform data that end
// formats 4, 5, 9 and 10 say nothing about a point, and are not read.
static const struct {
    uint8_t size, time, colour, infrared;
} formats[POINT_FORMAT_COUNT] = {{20, 0, 0, 0},    {28, 20, 0, 0},  {26, 0, 20, 0},  {34, 20, 28, 0},
                                 {57, 20, 0, 0},   {63, 20, 28, 0}, {30, 22, 0, 0},  {36, 22, 30, 0},
                                 {38, 22, 30, 36}, {59, 22, 0, 0},  {67, 22, 30, 36}};

typedef struct {
    const char *name;
    Role role;
    ScalarType type;
    uint8_t offset, first_bit, bit_count;
    bool categorical;
} Attribute;

#define QUANTITY(name, role, type, offset) \
    { name, role, type, offset, 0, 0, false }
#define LABEL(name, type, offset) \
    { name, ROLE_NONE, type, offset, 0, 0, true }
#define BITS(name, offset, first_bit, bit_count) \
    { name, ROLE_NONE, SCALAR_UINT8, offset, first_bit, bit_count, true }

static const Attribute every_format[] = {
    QUANTITY("x", ROLE_X, SCALAR_INT32, 0),
    QUANTITY("y", ROLE_Y, SCALAR_INT32, 4),
    QUANTITY("z", ROLE_Z, SCALAR_INT32, 8),
    QUANTITY("intensity", ROLE_INTENSITY, SCALAR_UINT16, 12),
};

static const Attribute legacy[] = {
    BITS("return_number", 14, 0, 3),
    BITS("number_of_returns", 14, 3, 3),
    BITS("scan_direction_flag", 14, 6, 1),
    BITS("edge_of_flight_line", 14, 7, 1),
    BITS("classification", 15, 0, 5),
    BITS("synthetic", 15, 5, 1),
    BITS("key_point", 15, 6, 1),
    BITS("withheld", 15, 7, 1),
    QUANTITY("scan_angle_rank", ROLE_NONE, SCALAR_INT8, 16), // degrees
    QUANTITY("user_data", ROLE_NONE, SCALAR_UINT8, 17),
    LABEL("point_source_id", SCALAR_UINT16, 18),
};

static const Attribute extended[] = {
    BITS("return_number", 14, 0, 4),
    BITS("number_of_returns", 14, 4, 4),
    BITS("synthetic", 15, 0, 1),
    BITS("key_point", 15, 1, 1),
    BITS("withheld", 15, 2, 1),
    BITS("overlap", 15, 3, 1),
    BITS("scanner_channel", 15, 4, 2),
    BITS("scan_direction_flag", 15, 6, 1),
    BITS("edge_of_flight_line", 15, 7, 1),
    LABEL("classification", SCALAR_UINT8, 16),
    QUANTITY("user_data", ROLE_NONE, SCALAR_UINT8, 17),
    QUANTITY("scan_angle", ROLE_NONE, SCALAR_INT16, 18), // steps of 0.006 degrees
    LABEL("point_source_id", SCALAR_UINT16, 20),
};

// These count from their part's own offset.
static const Attribute time_part[] = {QUANTITY("gps_time", ROLE_NONE, SCALAR_FLOAT64, 0)};
static const Attribute infrared_part[] = {QUANTITY("nir", ROLE_NONE, SCALAR_UINT16, 0)};
static const Attribute colour_part[] = {
    QUANTITY("red", ROLE_RED, SCALAR_UINT16, 0),
    QUANTITY("green", ROLE_GREEN, SCALAR_UINT16, 2),
    QUANTITY("blue", ROLE_BLUE, SCALAR_UINT16, 4),
};

size_t point_format_size(size_t format) {
    assert(format < POINT_FORMAT_COUNT);
    return formats[format].size;
}

uint8_t point_format_withheld_bit(size_t format) { return format < FIRST_EXTENDED_FORMAT ? 1 << 7 : 1 << 2; }

bool point_format_describe(size_t format, size_t record_size, RecordLayout *layout, Error *error) {
    assert(record_size >= point_format_size(format));
    size_t time = formats[format].time, colour = formats[format].colour, infrared = formats[format].infrared;
    const struct {
        bool present;
        const Attribute *attributes;
        size_t count, offset;
    } parts[] = {{true, every_format, COUNT_OF(every_format), 0},
                 {format < FIRST_EXTENDED_FORMAT, legacy, COUNT_OF(legacy), 0},
                 {format >= FIRST_EXTENDED_FORMAT, extended, COUNT_OF(extended), 0},
                 {time != 0, time_part, COUNT_OF(time_part), time},
                 {colour != 0, colour_part, COUNT_OF(colour_part), colour},
                 {infrared != 0, infrared_part, COUNT_OF(infrared_part), infrared}};
    for (size_t part = 0; part < COUNT_OF(parts); part++) {
        for (size_t i = 0; parts[part].present && i < parts[part].count; i++) {
            const Attribute *attribute = &parts[part].attributes[i];
            Column column = {.name = text_from_string(attribute->name),
                             .role = attribute->role,
                             .type = attribute->type,
                             .categorical = attribute->categorical,
                             .offset = parts[part].offset + attribute->offset,
                             .stride = record_size,
                             .first_bit = attribute->first_bit,
                             .bit_count = attribute->bit_count};
            if (!layout_add(layout, column, error)) return false;
        }
    }
    return true;
}
