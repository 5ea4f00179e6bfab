#include "support/test.h"

#include <math.h>
#include <stdbool.h>
#include <stdlib.h>

// cmocka does not tell how many cases it skipped.
static bool skipped;

void test_note_skip(void) { skipped = true; }

int test_exit_status(int failures) {
    if (failures) return EXIT_FAILURE;
    return skipped ? TEST_SKIPPED : EXIT_SUCCESS;
}

void test_assert_near(double actual, double expected, double tolerance, const char *what, const char *file,
                      int line) {
    if (actual == expected || fabs(actual - expected) <= tolerance) return;
    print_error("%s is %.9g, not %.9g within %g\n", what, actual, expected, tolerance);
    _fail(file, line);
}

uint32_t random_next(Random *random) {
    random->state = random->state * 6364136223846793005U + 1442695040888963407U;
    uint64_t mixed = (random->state ^ random->state >> 29) * 0xbf58476d1ce4e5b9U;
    return (uint32_t)(mixed >> 32);
}

double random_between(Random *random, double low, double high) {
    return low + (high - low) * (random_next(random) / 4294967296.0);
}
