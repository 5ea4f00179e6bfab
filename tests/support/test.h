// What every test file starts with: cmocka, the headers that it needs, and seeded random numbers.
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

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
