// ASPRS LAS 1.0 to 1.4: a header, records that describe the survey, and then points of one size.
#include "base/memory.h"
#include "formats/points/records.h"

#include <inttypes.h>

// Offsets in the header.
enum {
    VERSION_MAJOR = 24,
    VERSION_MINOR = 25,
    HEADER_SIZE = 94,
    POINTS_START = 96,
    POINT_FORMAT = 104,
    RECORD_SIZE = 105,
    SHORT_COUNT = 107,
    SCALES = 131,
    OFFSETS = 155,
    SHORTEST_HEADER = 227,
    WAVEFORMS_START = 227,        // since 1.3
    EXTENDED_RECORDS_START = 235, // since 1.4
    LONG_COUNT = 247,             // since 1.4
    HEADER_WITH_LONG_COUNT = LONG_COUNT + 8,
};

enum { INTENSITY = 12 }; // in a record, after x, y and z

// For each point format. A colour at 0 means none.
static const struct {
    uint8_t size, colour;
} formats[] = {{20, 0}, {28, 0},  {26, 20}, {34, 28}, {57, 0}, {63, 28},
               {30, 0}, {36, 30}, {38, 30}, {59, 0},  {67, 30}};

typedef struct {
    size_t size, start, record_size, format;
    uint64_t count;
} Header;

static Match probe(const InputFile *input) {
    return input->size >= 4 && memcmp(input->bytes, "LASF", 4) == 0 ? MATCH_CERTAIN : MATCH_NO;
}

static bool read_header(const InputFile *input, Header *header, Error *error) {
    const uint8_t *bytes = input->bytes;
    if (!probe(input)) return error_set(error, "offset 0: expected \"LASF\", as a LAS point cloud starts");
    if (input->size < SHORTEST_HEADER)
        return error_set(error, "offset %zu: cut short in the header", input->size);
    if (bytes[VERSION_MAJOR] != 1)
        return error_set(error, "offset %d: expected LAS version 1, found %d.%d", VERSION_MAJOR,
                         bytes[VERSION_MAJOR], bytes[VERSION_MINOR]);
    *header = (Header){.start = SCALAR_AT(uint32_t, bytes + POINTS_START),
                       .record_size = SCALAR_AT(uint16_t, bytes + RECORD_SIZE),
                       .format = bytes[POINT_FORMAT],
                       .count = SCALAR_AT(uint32_t, bytes + SHORT_COUNT)};
    size_t size = header->size = SCALAR_AT(uint16_t, bytes + HEADER_SIZE);
    if (header->start > input->size)
        return error_set(error, "offset %zu: cut short before the points, which start at %zu", input->size,
                         header->start);
    if (header->start < size || size < SHORTEST_HEADER)
        return error_set(error, "offset %d: a header of %zu bytes does not fit points that start at %zu",
                         HEADER_SIZE, size, header->start);
    if (header->format >= COUNT_OF(formats))
        return error_set(error, "offset %d: expected a point format from 0 to 10, found %zu", POINT_FORMAT,
                         header->format);
    if (header->record_size < formats[header->format].size)
        return error_set(error, "offset %d: a point of format %zu takes %d bytes, not %zu", RECORD_SIZE,
                         header->format, formats[header->format].size, header->record_size);
    if (bytes[VERSION_MINOR] >= 4 && size >= HEADER_WITH_LONG_COUNT &&
        SCALAR_AT(uint64_t, bytes + LONG_COUNT))
        header->count = SCALAR_AT(uint64_t, bytes + LONG_COUNT);
    return true;
}

// Later versions may keep other data after the points.
static size_t points_end(const InputFile *input, const Header *header) {
    size_t end = input->size;
    for (size_t at = WAVEFORMS_START; at <= EXTENDED_RECORDS_START && at + 8 <= header->size; at += 8) {
        uint64_t start = SCALAR_AT(uint64_t, input->bytes + at);
        if (start >= header->start && start < end) end = start;
    }
    return end;
}

static bool check_count(const InputFile *input, Header *header, Scene *scene, Error *error) {
    size_t fit = (input->size - header->start) / header->record_size;
    if (header->count > fit)
        return error_set(error, "offset %zu: cut short after %zu of %" PRIu64 " points", input->size, fit,
                         header->count);
    size_t room = points_end(input, header) - header->start;
    fit = room / header->record_size;
    // A program that streams its output cannot go back to fill in the count.
    if (header->count == 0 && fit > 0 && room % header->record_size == 0) {
        header->count = fit;
        scene_warn(scene, "the header counts no points; the file's size gives %zu", fit);
    }
    if (header->count == 0) return error_set(error, "the header counts no points");
    point_records_warn_of_rest(input->bytes + header->start, room, header->count, header->record_size, scene);
    return true;
}

static bool read_las(const InputFile *input, Scene *scene, Error *error) {
    Header header = {.record_size = formats[0].size};
    if (!read_header(input, &header, error) || !check_count(input, &header, scene, error)) return false;
    const uint8_t *first = input->bytes + header.start;
    size_t stride = header.record_size, colour = formats[header.format].colour;
    Records records = {.count = header.count, .in_file = first};
    records.columns[POINT_INTENSITY] = (RecordColumn){first + INTENSITY, stride, SCALAR_UINT16};
    for (size_t axis = 0; axis < 3; axis++) {
        records.columns[POINT_X + axis] = (RecordColumn){first + 4 * axis, stride, SCALAR_INT32};
        if (colour)
            records.columns[POINT_RED + axis] =
                (RecordColumn){first + colour + 2 * axis, stride, SCALAR_UINT16};
        records.scale[axis] = SCALAR_AT(double, input->bytes + SCALES + 8 * axis);
        records.offset[axis] = SCALAR_AT(double, input->bytes + OFFSETS + 8 * axis);
        if (!isnormal(records.scale[axis]) || !isfinite(records.offset[axis]))
            return error_set(error, "offset %zu: the scale or offset of %c is unusable", SCALES + 8 * axis,
                             "xyz"[axis]);
    }
    scene->up = (Vec3){0, 0, 1};
    return point_records_read(&records, input, scene, error);
}

const Reader las_reader = {{"las", "LAS point cloud", "las", "application/vnd.las"}, probe, read_las};
