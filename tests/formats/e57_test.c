#include "support/models.h"
#include "support/test.h"

#include <string.h>

enum { PAYLOAD = 1020, PAGE = 1024 };

static uint64_t physical(uint64_t logical) { return logical / PAYLOAD * PAGE + logical % PAYLOAD; }

static void pack(Bytes *stream, size_t index, uint64_t value, size_t bits) {
    for (size_t bit = 0; bit < bits; bit++) {
        size_t at = index * bits + bit;
        if (at % 8 == 0) BYTES_ADD(stream, uint8_t, 0);
        stream->data[at / 8] |= (uint8_t)((value >> bit & 1) << at % 8);
    }
}

// Deals the streams out in uneven pieces, with an empty packet among them. Returns the section's offset.
static uint64_t add_section(Bytes *file, Bytes *streams, uint16_t count) {
    size_t start = file->size, taken[8] = {0};
    BYTES_ADD(file, uint64_t, 1, 0, physical(start + 32), 0);
    BYTES_ADD(file, uint16_t, 2, 7, 0, 0);
    for (bool more = true; more;) {
        uint16_t sizes[8], length = (uint16_t)(6 + 2 * count);
        more = false;
        for (int i = 0; i < count; i++)
            length += sizes[i] = (uint16_t)int_min((int)(streams[i].size - taken[i]), 301 + 100 * i);
        BYTES_ADD(file, uint16_t, 1, (uint16_t)(length - 1), count);
        bytes_add(file, sizes, 2 * (size_t)count);
        for (int i = 0; i < count; i++) {
            if (sizes[i]) bytes_add(file, streams[i].data + taken[i], sizes[i]);
            more |= (taken[i] += sizes[i]) < streams[i].size;
        }
    }
    memcpy(file->data + start + 8, &(uint64_t){file->size - start}, 8);
    for (int i = 0; i < count; i++) free(streams[i].data);
    return physical(start);
}

static Bytes cut_into_pages(Bytes logical) {
    Bytes file = {0};
    for (size_t at = 0; at < logical.size; at += PAYLOAD) {
        uint32_t sum = UINT32_MAX;
        for (size_t i = 0; i < PAYLOAD; i++) {
            sum ^= logical.data[at + i];
            for (int bit = 0; bit < 8; bit++) sum = sum >> 1 ^ (sum & 1 ? 0x82F63B78 : 0);
        }
        bytes_add(&file, logical.data + at, PAYLOAD);
        BYTES_ADD(&file, uint32_t, __builtin_bswap32(~sum));
    }
    free(logical.data);
    return file;
}

// Points along x in millimetres, of which every tenth is invalid, a quarter turn about z and far away.
static void add_cartesian_scan(Bytes *file, Bytes *xml, int claimed) {
    Bytes streams[5] = {{0}};
    for (size_t i = 0; i < 1000; i++) {
        pack(&streams[0], i, i + 100, 11);
        pack(&streams[3], i, i % 10 == 9 ? 2 : 0, 2);
        pack(&streams[4], i, i + ((uint64_t)1 << 62), 63);
        BYTES_ADD(&streams[1], float, 2);
    }
    bytes_print(
        xml,
        "<vectorChild type='Structure'><name type='String'><![CDATA[north wall]]></name><pose "
        "type='Structure'>"
        "<rotation type='Structure'><w type='Float'>1</w><x type='Float'/><y type='Float'/><z "
        "type='Float'>1</z></rotation>"
        "<translation type='Structure'><x type='Float'>5e5</x><y type='Float'>6e6</y><z "
        "type='Float'/></translation></pose>"
        "<points type='CompressedVector' fileOffset='%d' recordCount='%d'><prototype type='Structure'>"
        "<cartesianX type='ScaledInteger' minimum='-100' maximum='1000' scale='0.001'/>"
        "<cartesianY type='Float' precision='single'/><cartesianZ type='Integer' minimum='3' maximum='3'/>"
        "<cartesianInvalidState type='Integer' minimum='0' maximum='2'/>"
        "<my:serial type='Integer' minimum='-4611686018427387904' "
        "maximum='5000'/></prototype></points></vectorChild>",
        (int)add_section(file, streams, 5), claimed);
}

static void add_spherical_scan(Bytes *file, Bytes *xml) {
    Bytes streams[6] = {{0}};
    BYTES_ADD(&streams[0], double, 2, 4);
    BYTES_ADD(&streams[1], double, PI / 2, 0);
    BYTES_ADD(&streams[2], double, 0, PI / 6);
    for (int i = 3; i < 6; i++) BYTES_ADD(&streams[i], uint16_t, i == 3 ? 4095 : 0, 2048);
    bytes_print(
        xml,
        "<vectorChild type='Structure'><colorLimits type='Structure'><colorRedMinimum type='Integer'/>"
        "<colorRedMaximum type='Integer'>4095</colorRedMaximum></colorLimits>"
        "<points type='CompressedVector' fileOffset='%d' recordCount='2'><prototype type='Structure'>"
        "<sphericalRange type='Float'/><sphericalAzimuth type='Float'/><sphericalElevation type='Float'/>"
        "<colorRed type='Integer' minimum='0' maximum='65535'/><colorGreen type='Integer' minimum='0' "
        "maximum='65535'/>"
        "<colorBlue type='Integer' minimum='0' maximum='65535'/></prototype></points></vectorChild>",
        (int)add_section(file, streams, 6));
}

static Bytes two_scans(int claimed) {
    Bytes file = {0}, xml = {0};
    bytes_add(&file, "ASTM-E57", 8);
    BYTES_ADD(&file, uint64_t, 1, 0, 0, 0, PAGE);
    bytes_print(&xml, "<e57Root type='Structure' xmlns='e57' xmlns:my='mine'><data3D type='Vector'>");
    add_cartesian_scan(&file, &xml, claimed);
    add_spherical_scan(&file, &xml);
    bytes_print(&xml, "</data3D></e57Root>");
    uint64_t header[3] = {0, physical(file.size), xml.size};
    bytes_add(&file, xml.data, xml.size);
    while (file.size % PAYLOAD) BYTES_ADD(&file, uint8_t, 0);
    header[0] = physical(file.size);
    memcpy(file.data + 16, header, sizeof header);
    free(xml.data);
    return cut_into_pages(file);
}

static void each_scan_is_a_part_in_its_pose(void **state) {
    Bytes file = two_scans(1000);
    Error error;
    Scene *scene = load_bytes(file.data, file.size, "a.e57", &(LoadDef){.all_fields = true}, &error);
    assert_non_null(scene);
    assert_int_equal(scene->part_count, 2);
    assert_string_equal(scene->parts[0].name, "north wall");
    assert_string_equal(scene->parts[1].name, "scan 2");
    assert_int_equal(measure_scene(scene, NULL).points, 902);
    const Field *serial = mesh_find_field(scene->meshes, "serial", FIELD_ON_POINTS);
    for (size_t i = 0; i < 1000; i += 10) {
        assert_point(placed_corner(scene, 0, i, 0), 5e5 - 2, 6e6 + 0.001 * (double)i, 3, 1e-5);
        assert_near(field_value(serial, i, 0), (double)i, 0);
    }
    assert_point(placed_corner(scene, 1, 0, 0), 0, 2, 0, 1e-6);
    assert_point(placed_corner(scene, 1, 1, 0), sqrt(12), 0, 2, 1e-6);
    assert_int_equal(scene->meshes[1].colours[0], 0xFFFF0000);
    assert_int_equal(scene->meshes[1].colours[1], 0xFF800808);
    scene_destroy(scene);
    free(file.data);
}

static void damage_gets_its_place_and_cause(void **state) {
    Bytes file = two_scans(1001);
    must_refuse("a.e57", file.data, file.size, "scan 1: offset 48: the packets hold 1000 of 1001 points");
    must_refuse("a.e57", file.data, file.size - 1, "cut short");
    if (file.size > 4 * PAGE) file.data[3 * PAGE + 5] ^= 1;
    must_refuse("a.e57", file.data, file.size, "offset 3072: the checksum of page 3 is wrong");
    free(file.data);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_scan_is_a_part_in_its_pose),
        cmocka_unit_test(damage_gets_its_place_and_cause),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
