// LASzip writes the same seeded points with and without compression, and swoop must read both alike.
#include "support/files.h"
#include "support/test.h"

#include <laszip/laszip_api.h>
#include <string.h>

enum { EXTRA_BYTES = 7 };

typedef struct {
    int format, count, chunk_points;
    bool mixes_channels;
} Flight;

static bool one_in(Random *random, uint32_t odds) { return random_next(random) % odds == 0; }

// Mostly small, and now and then of any width.
static uint32_t step(Random *random) {
    return random_next(random) >> (one_in(random, 9) ? random_next(random) % 32 : 26);
}

static void advance_time(laszip_point_struct *point, Random *random, double lines[5]) {
    if (one_in(random, 3)) return;
    double *line = &lines[one_in(random, 12) ? random_next(random) % 5 : 0];
    *line += 1e-5 * (one_in(random, 4) ? random_between(random, -15, one_in(random, 2) ? 700 : 15) : 1);
    point->gps_time = *line;
}

static void advance_returns(laszip_point_struct *point, Random *random, const Flight *flight) {
    if (flight->format < 6) {
        if (one_in(random, 3)) point->return_number = random_next(random) & 7;
        if (one_in(random, 3)) point->number_of_returns = random_next(random) & 7;
        if (one_in(random, 5)) point->classification = random_next(random) & 31;
        if (one_in(random, 5)) point->scan_angle_rank = (laszip_I8)random_next(random);
        return;
    }
    if (one_in(random, 3)) point->extended_return_number = random_next(random) & 15;
    if (one_in(random, 3)) point->extended_number_of_returns = random_next(random) & 15;
    if (one_in(random, 5)) point->extended_classification = (laszip_U8)random_next(random);
    if (one_in(random, 5)) point->extended_scan_angle = (laszip_I16)step(random);
    if (flight->mixes_channels && one_in(random, 3))
        point->extended_scanner_channel = random_next(random) & 3;
    point->extended_classification_flags = (point->keypoint_flag << 1 | (random_next(random) & 8)) & 15;
}

static void advance(laszip_point_struct *point, Random *random, const Flight *flight, double lines[5]) {
    point->X = (laszip_I32)((uint32_t)point->X + step(random) - 31) % 4000000;
    point->Y = (laszip_I32)((uint32_t)point->Y - step(random) + 31) % 4000000;
    point->Z = (laszip_I32)step(random) % 4000000;
    if (one_in(random, 2)) point->intensity = (laszip_U16)step(random);
    if (one_in(random, 7)) point->scan_direction_flag ^= 1;
    if (one_in(random, 7)) point->edge_of_flight_line ^= 1;
    if (one_in(random, 7)) point->keypoint_flag ^= 1;
    if (one_in(random, 7)) point->user_data = (laszip_U8)random_next(random);
    if (one_in(random, 7)) point->point_source_ID = (laszip_U16)step(random);
    advance_returns(point, random, flight);
    advance_time(point, random, lines);
    for (int i = 0; i < 4; i++)
        point->rgb[i] = one_in(random, 2) ? point->rgb[i] : (laszip_U16)random_next(random);
    if (one_in(random, 5)) point->rgb[1] = point->rgb[2] = point->rgb[0];
    for (int i = 0; i < 4; i++) point->wave_packet[random_next(random) % 29] = (laszip_U8)step(random);
    for (int i = 0; i < EXTRA_BYTES; i++) point->extra_bytes[i] += i == 1 ? 0 : (laszip_U8)step(random);
}

static Scene *write_and_load(const Flight *flight, bool compressed) {
    static const laszip_U16 sizes[] = {20, 28, 26, 34, 57, 63, 30, 36, 38, 59, 67};
    laszip_POINTER writer;
    laszip_header_struct *header;
    laszip_point_struct *point;
    assert_false(laszip_create(&writer));
    assert_false(laszip_get_header_pointer(writer, &header));
    header->version_minor = 4;
    header->header_size = 375;
    header->offset_to_point_data = 375;
    header->point_data_format = (laszip_U8)flight->format;
    header->point_data_record_length = sizes[flight->format] + EXTRA_BYTES;
    header->extended_number_of_point_records = (laszip_U64)flight->count;
    header->number_of_point_records = flight->format < 6 ? (laszip_U32)flight->count : 0;
    const char *path = scratch_path(compressed ? "a.laz" : "a.las");
    assert_false(laszip_add_attribute(writer, 0, "echo", "", 1, 0) ||
                 laszip_add_attribute(writer, 3, "width", "", 0.1, 5) ||
                 laszip_add_attribute(writer, 4, "pulse", "", 1, 0) ||
                 laszip_set_chunk_size(writer, (laszip_U32)flight->chunk_points) ||
                 laszip_open_writer(writer, path, compressed));
    assert_false(laszip_get_point_pointer(writer, &point));
    Random random = {(uint64_t)flight->format + 1};
    double lines[5] = {3e5, 4e8, 17, 2e5, 1e9};
    memset(point->extra_bytes, 0, EXTRA_BYTES);
    for (int i = 0; i < flight->count; i++) {
        advance(point, &random, flight, lines);
        assert_false(laszip_write_point(writer));
    }
    assert_false(laszip_close_writer(writer) || laszip_destroy(writer));
    Error error = {""};
    Scene *scene = load_file(path, &(LoadDef){.all_fields = true}, &error);
    assert_string_equal(error.message, "");
    return scene;
}

static void assert_read_alike(Flight flight) {
    Scene *plain = write_and_load(&flight, false), *packed = write_and_load(&flight, true);
    const Mesh *a = plain->meshes, *b = packed->meshes;
    assert_string_equal(packed->format, "laz");
    assert_int_equal(b->vertex_count, flight.count);
    for (size_t i = 0; i < a->vertex_count; i++)
        assert_near(vec3_distance(placed_corner(plain, 0, i, 0), placed_corner(packed, 0, i, 0)), 0, 0.009);
    if (a->colours) assert_memory_equal(a->colours, b->colours, a->vertex_count * sizeof(Pixel));
    assert_int_equal(a->field_count, b->field_count);
    assert_string_equal(b->fields[b->field_count - 1].name, "pulse");
    for (size_t i = 0; i < a->field_count; i++)
        if (memcmp(a->fields[i].values, b->fields[i].values, a->vertex_count * field_stride(&a->fields[i])) !=
            0)
            fail_msg("format %d: %s differs", flight.format, a->fields[i].name);
    scene_destroy(plain);
    scene_destroy(packed);
}

static void every_point_format_is_decoded_exactly(void **state) {
    for (int format = 0; format <= 10; format++) assert_read_alike((Flight){format, 130001, 65000, false});
}

static void scanner_channels_keep_their_own_models(void **state) {
    for (int format = 6; format <= 10; format++) assert_read_alike((Flight){format, 20000, 777, true});
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_point_format_is_decoded_exactly),
        cmocka_unit_test(scanner_channels_keep_their_own_models),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
