// ASPRS LAS 1.0 to 1.4: a header, records that describe the survey, and then points of one size, which
// may be compressed. COPC is compressed LAS whose chunks are the nodes of an octree.
#include "formats/common/cloud_binary.h"
#include "formats/las/copc.h"
#include "formats/las/point_format.h"
#include "formats/las/records.h"
#include "formats/laz/laz.h"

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
    EXTENT = 179, // the greatest and the least x, then y, then z
    SHORTEST_HEADER = 227,
    WAVEFORMS_START = 227,        // since 1.3
    EXTENDED_RECORDS_START = 235, // since 1.4
    LONG_COUNT = 247,             // since 1.4
    HEADER_WITH_LONG_COUNT = LONG_COUNT + 8,
};

enum { COMPRESSED_BITS = 0xC0 }; // of the point format

typedef struct {
    size_t size, start, record_size, format;
    uint64_t count;
    bool is_compressed;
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
                       .format = bytes[POINT_FORMAT] & ~COMPRESSED_BITS,
                       .is_compressed = bytes[POINT_FORMAT] & COMPRESSED_BITS,
                       .count = SCALAR_AT(uint32_t, bytes + SHORT_COUNT)};
    size_t size = header->size = SCALAR_AT(uint16_t, bytes + HEADER_SIZE);
    if (header->start > input->size)
        return error_set(error, "offset %zu: cut short before the points, which start at %zu", input->size,
                         header->start);
    if (header->start < size || size < SHORTEST_HEADER)
        return error_set(error, "offset %d: a header of %zu bytes does not fit points that start at %zu",
                         HEADER_SIZE, size, header->start);
    if (header->format >= POINT_FORMAT_COUNT)
        return error_set(error, "offset %d: expected a point format from 0 to 10, found %zu", POINT_FORMAT,
                         header->format);
    if (header->record_size < point_format_size(header->format))
        return error_set(error, "offset %d: a point of format %zu takes %zu bytes, not %zu", RECORD_SIZE,
                         header->format, point_format_size(header->format), header->record_size);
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
    if (header->is_compressed) return header->count > 0 || error_set(error, "the header counts no points");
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
    cloud_warn_of_rest(input->bytes + header->start, room, header->count, header->record_size, scene);
    return true;
}

static Bounds read_extent(const InputFile *input) {
    double v[6];
    memcpy(v, input->bytes + EXTENT, sizeof v);
    return (Bounds){{v[1], v[3], v[5]}, {v[0], v[2], v[4]}};
}

// The factors that bring the coordinates into one unit of length.
static Vec3 read_units(const InputFile *input, const LasRecords *records, Scene *scene) {
    Bounds extent = read_extent(input);
    Crs crs = las_read_system(input, records, scene);
    // Seven decimals of a degree are a centimetre. A small upright object would not be stored so finely.
    double step = SCALAR_AT(double, input->bytes + SCALES);
    if (crs.kind == CRS_UNSTATED && step < 2e-6 &&
        SCALAR_AT(double, input->bytes + SCALES + 16) > 50 * step &&
        crs_looks_like_degrees(extent, step, 2e-6)) {
        crs.kind = CRS_DEGREES;
        scene_warn(scene, "it names no coordinate system, and x and y are taken as degrees");
    }
    if (crs.kind == CRS_DEGREES && !(fabs(extent.min.y) <= 91 && fabs(extent.max.y) <= 91)) {
        crs = (Crs){0};
        scene_warn(scene,
                   "it says that x and y are degrees, but they are too large, and are taken as lengths");
    }
    return crs_scale(&crs, bounds_centre(extent).y, input->def, scene);
}

static bool read_scales(const InputFile *input, Vec3 units, RecordLayout *layout, Error *error) {
    const double factors[] = {units.x, units.y, units.z};
    for (Role axis = 0; axis < 3; axis++) {
        Column *column = layout_find(layout, ROLE_X + axis);
        size_t at = axis * sizeof(double);
        column->scale = SCALAR_AT(double, input->bytes + SCALES + at) * factors[axis];
        column->shift = SCALAR_AT(double, input->bytes + OFFSETS + at) * factors[axis];
        if (!isnormal(column->scale) || !isfinite(column->shift))
            return error_set(error, "offset %zu: the scale or offset of %c is unusable", SCALES + at,
                             "xyz"[axis]);
    }
    return true;
}

static bool read_points(const InputFile *input, const Header *header, const LasRecords *records,
                        BinaryCloud cloud, Scene *scene, Error *error) {
    Vec3 units = read_units(input, records, scene);
    if (!read_scales(input, units, cloud.layout, error)) return false;
    Affine to_lengths = affine_scaling(units);
    Copc copc = {input, records->copc, units, bounds_transform(read_extent(input), &to_lengths), 0};
    for (Role axis = ROLE_X; axis <= ROLE_Z; axis++)
        copc.step = fmax(copc.step, fabs(layout_find(cloud.layout, axis)->scale));
    if (isnormal((float)bounds_diagonal(copc.extent))) cloud.extent = &copc.extent;
    // An octree over degrees has no one spacing.
    if (copc.info.at && cloud.extent && scene->map.per_degree[0] == 0) cloud.read_octree = copc_read_octree;
    cloud.octree_context = &copc;

    scene->format = header->is_compressed ? "laz" : "las";
    if (!header->is_compressed) return cloud_read_binary(&cloud, input, scene, error);
    if (!records->compression.at)
        return error_set(error, "offset %d: the points are compressed, but no record says how", POINT_FORMAT);

    LazDef laz = {records->compression, header->start, header->record_size,
                  header->format >= FIRST_EXTENDED_FORMAT};
    return laz_read(&laz, &cloud, input, scene, error);
}

static bool read_las(const InputFile *input, Scene *scene, Error *error) {
    Header header = {.record_size = point_format_size(0)};
    if (!read_header(input, &header, error) || !check_count(input, &header, scene, error)) return false;
    scene->up = (Vec3){0, 0, 1};
    RecordLayout layout = {.encoding = ENCODING_LITTLE_ENDIAN};
    BinaryCloud cloud = {&layout,
                         input->bytes + header.start,
                         header.count,
                         .in_file = true,
                         .withheld_bits = point_format_withheld_bit(header.format),
                         .withheld_offset = POINT_FLAGS_OFFSET};
    LasRecords records = las_find_records(input, header.size);
    bool ok = point_format_describe(header.format, header.record_size, &layout, error) &&
              las_describe_extra_bytes(&records, point_format_size(header.format), header.record_size,
                                       &layout, scene, error) &&
              read_points(input, &header, &records, cloud, scene, error);
    layout_release(&layout);
    return ok;
}

const Reader las_reader = {{"las", "LAS point cloud", "las", "application/vnd.las"}, probe, read_las, NULL};
// The same reader, under the name of the compressed files.
const Reader laz_reader = {
    {"laz", "compressed LAS, and COPC", "laz", "application/vnd.laszip"}, probe, read_las, NULL};
