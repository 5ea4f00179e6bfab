// The parts of KHR_meshopt_compression that swoop decodes itself, on streams worked out from the
// specification.
#include "formats/gltf/meshopt.h"
#include "support/test.h"

#include <string.h>

static bool decode(const char *filter, const uint8_t *body, size_t size, const uint8_t tail[5], size_t count,
                   void *out) {
    uint8_t bytes[64] = {0xa1};
    memcpy(bytes + 1, body, size);
    memcpy(bytes + 1 + size + 19, tail, 5);
    Error error;
    return meshopt_decode(&(MeshoptStream){"ATTRIBUTES", filter, bytes, 1 + size + 24, count, 4}, out,
                          &error);
}

static void deltas_are_of_bytes_of_halves_or_of_turned_words(void **state) {
    // Byte 0 is literal, byte 1 has one bit for each delta with one that is escaped, and the others are zero.
    const uint8_t body[] = {3 | 0 << 2 | 2 << 4 | 2 << 6, 2, 1, 1, 0x02, 0x00, 4};
    uint32_t out[2];
    assert_true(decode("", body, sizeof body, (uint8_t[]){0xff, 0, 0, 0, 0}, 2, out));
    assert_true(out[0] == 0 && out[1] == 0x2ff);
    assert_true(decode("", body, sizeof body, (uint8_t[]){0xff, 0, 0, 0, 1}, 2, out));
    assert_true(out[0] == 0x100 && out[1] == 0xfeff);
    assert_true(decode("", body, sizeof body, (uint8_t[]){0, 0, 0, 0, 0x42}, 2, out));
    assert_true(out[0] == 0x20000000 && out[1] == 0x30000040);
    assert_false(decode("", body, sizeof body - 1, (uint8_t[5]){0}, 2, out));
    assert_false(decode("", body, sizeof body, (uint8_t[]){0, 0, 0, 0, 3}, 2, out));
}

static void colours_come_back_from_luma_and_differences(void **state) {
    uint8_t out[4];
    assert_true(decode("COLOR", (uint8_t[]){0xaa}, 1, (uint8_t[]){7, 3, 0xfe, 15, 0}, 1, out));
    assert_memory_equal(out, ((uint8_t[]){12 * 17, 5 * 17, 6 * 17, 255}), 4);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(deltas_are_of_bytes_of_halves_or_of_turned_words),
        cmocka_unit_test(colours_come_back_from_luma_and_differences),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
