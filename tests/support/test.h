// What every test file starts with: cmocka, the headers that it needs, and seeded random numbers.
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

// cmocka counts a skipped case as passed. With these in place of its own, a program in which a case was
// skipped and none failed ends with TEST_SKIPPED, and CTest lists it as skipped.
enum { TEST_SKIPPED = 77 };
#undef skip
#define skip() (test_note_skip(), _skip(__FILE__, __LINE__))
#undef cmocka_run_group_tests
#define cmocka_run_group_tests(tests, setup, teardown) \
    test_exit_status(cmocka_run_group_tests_name(#tests, tests, setup, teardown))
void test_note_skip(void);
int test_exit_status(int failures);

#define assert_near(actual, expected, tolerance) \
    test_assert_near(actual, expected, tolerance, #actual, __FILE__, __LINE__)
void test_assert_near(double actual, double expected, double tolerance, const char *what, const char *file,
                      int line);

// The same seed gives the same numbers on every machine.
typedef struct {
    uint64_t state;
} Random;

uint32_t random_next(Random *random);
double random_between(Random *random, double low, double high);
