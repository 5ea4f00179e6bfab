#include "base/memory.h"
#include "formats/common/number.h"
#include "support/files.h"
#include "support/test.h"

#include <stdio.h>

// With and without room after it, since digits are read eight at a time where there is.
static double scan(const char *word) {
    char padded[512];
    snprintf(padded, sizeof padded, "%s 12345678", word);
    Text tight = text_from_string(word), roomy = text_from_string(padded);
    double value = 0, again = 0;
    if (!text_number(&tight, &value) || !text_is_empty(tight)) fail_msg("%s is refused", word);
    assert_true(text_number(&roomy, &again));
    assert_true(value == again || (isnan(value) && isnan(again)));
    return value;
}

static void reads_every_spelling(void **state) {
    (void)state;
    static const struct {
        const char *word;
        double value;
    } cases[] = {{"+1", 1},
                 {".5", 0.5},
                 {"-.5", -0.5},
                 {"1.", 1},
                 {"1E+003", 1000},
                 {"25e-2", 0.25},
                 {"1.e1", 10},
                 {"1,5", 1.5},
                 {"007", 7},
                 {"1e999", INFINITY},
                 {"1e-999", 0},
                 {"-Inf", -INFINITY},
                 {"1.#INF00", INFINITY},
                 {"0.50000000000000000000000000000000", 0.5},
                 {"1000000000000000000000", 1e21},
                 {"0e999999999999", 0}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) assert_near(scan(cases[i].word), cases[i].value, 0);
    static const char *const not_numbers[] = {"nan", "-NaN", "-nan(ind)", "1.#QNAN0", "-1.#IND00e+000"};
    for (size_t i = 0; i < COUNT_OF(not_numbers); i++) assert_true(isnan(scan(not_numbers[i])));
}

static void refuses_what_only_starts_as_a_number(void **state) {
    (void)state;
    static const char *const words[] = {"",      "-",   ".",    "e5",  "1e",   "1.2.3",
                                        "1,2,3", "12x", "0x10", "--1", "info", "1\2612345678"};
    for (size_t i = 0; i < COUNT_OF(words); i++) {
        Text text = text_from_string(words[i]);
        assert_false(text_number(&text, &(double){0}));
        assert_ptr_equal(text.at, words[i]);
    }
}

static void agrees_with_the_c_library(void **state) {
    (void)state;
    Random random = {1};
    for (int i = 0; i < 50000; i++) {
        char word[400];
        double value = random_between(&random, -1, 1) * pow(10, (int)(random_next(&random) % 8));
        snprintf(word, sizeof word, "%.*f", (int)(random_next(&random) % 9), value);
        assert_near(scan(word), strtod(word, NULL), 0);
        value *= pow(10, random_between(&random, -200, 200));
        snprintf(word, sizeof word, i % 2 ? "%.17g" : "%.30e", value);
        assert_near(scan(word), value, fabs(value) * 2e-15);
        int64_t whole = (int64_t)((uint64_t)random_next(&random) << 27) >> i % 59, scanned = -1;
        snprintf(word, sizeof word, "%lld/1234567", (long long)whole);
        Text text = text_from_string(word);
        assert_true(number_scan_integer(&text, &scanned));
        assert_int_equal(scanned, whole);
    }
}

static void chunks_are_whole_lines_that_cover_the_text(void **state) {
    (void)state;
    Bytes bytes = {0};
    static const char *const lines[] = {"a\r\n", "a b\n", "a\r", "a \\\r\nb\n", "a\\ \nb\r\n"};
    Random random = {2};
    while (bytes.size < 8 * TEXT_CHUNK_BYTES) {
        const char *line = lines[random_next(&random) % COUNT_OF(lines)];
        bytes_add(&bytes, line, strlen(line));
    }
    bytes_print(&bytes, "a%*s\na", 3 * TEXT_CHUNK_BYTES, "");
    Text text = text_from_string((const char *)bytes.data);
    const char *covered = text.at;
    for (size_t i = 0; i < text_chunk_count(text); i++) {
        Text chunk = text_chunk(text, i);
        if (text_is_empty(chunk)) continue;
        assert_ptr_equal(chunk.at, covered);
        assert_int_equal(*chunk.at, 'a');
        covered = chunk.end;
    }
    assert_ptr_equal(covered, text.end);
    free(bytes.data);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(reads_every_spelling),
        cmocka_unit_test(refuses_what_only_starts_as_a_number),
        cmocka_unit_test(agrees_with_the_c_library),
        cmocka_unit_test(chunks_are_whole_lines_that_cover_the_text),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
