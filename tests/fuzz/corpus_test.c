// Replays the fuzzer's seeds and findings, whole and damaged. trial_load() aborts at anything unsound.
#include "base/file.h"
#include "base/memory.h"
#include "support/test.h"
#include "support/trial.h"

#include <glob.h>
#include <string.h>

static void for_each_seed(void (*check)(const char *path, const File *seed)) {
    glob_t found;
    assert_int_equal(glob(SWOOP_SOURCE_DIR "/tests/fuzz/corpus/*/*", 0, NULL, &found), 0);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        File seed;
        Error error;
        assert_true(file_open(&seed, found.gl_pathv[i], (FileDef){0}, &error));
        check(found.gl_pathv[i], &seed);
        file_close(&seed);
    }
    globfree(&found);
}

static void check_whole(const char *path, const File *seed) {
    bool is_bad = strncmp(path_name(path), "bad-", 4) == 0;
    uint8_t *copy = memory_copy(seed->bytes, seed->size, 1);
    if (trial_load(path_name(path), copy, seed->size) == is_bad)
        fail_msg("%s is %s", path, is_bad ? "loaded" : "refused");
    free(copy);
}

static void seeds_load_unless_they_are_named_bad(void **state) {
    (void)state;
    for_each_seed(check_whole);
}

static void check_damaged(const char *path, const File *seed) {
    Random random = {seed->size};
    for (int round = 0; round < 100; round++) {
        size_t size = round % 2 ? seed->size : 1 + random_next(&random) % seed->size;
        uint8_t *copy = memory_copy(seed->bytes, size, 1);
        if (round % 2)
            copy[random_next(&random) % size] = (uint8_t) "09-\n \xff\x80"[random_next(&random) % 8];
        trial_load(path_name(path), copy, size);
        free(copy);
    }
}

static void damaged_seeds_give_a_sound_scene_or_a_message(void **state) {
    (void)state;
    for_each_seed(check_damaged);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(seeds_load_unless_they_are_named_bad),
        cmocka_unit_test(damaged_seeds_give_a_sound_scene_or_a_message),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
