#include "base/pool.h"
#include "support/test.h"

#include <stdatomic.h>

enum { TASKS = 300 };

typedef struct {
    int runs[TASKS];
    atomic_int busy[8];
    atomic_int clashes;
} Tally;

static void count_range(void *context, size_t begin, size_t end, int worker) {
    Tally *tally = context;
    if (tally->busy[worker]++) tally->clashes++;
    for (size_t i = begin; i < end; i++) tally->runs[i]++;
    tally->busy[worker]--;
}

static void every_task_runs_once_on_a_worker_of_its_own(void **state) {
    for (int threads = 1; threads <= 8; threads *= 2) {
        Pool *pool = pool_create(threads);
        assert_int_equal(pool_size(pool), threads);
        for (size_t count = 0; count <= TASKS; count++) {
            Tally tally = {0};
            pool_run_ranges(pool, count, 1 + count % 7, count_range, &tally);
            for (size_t i = 0; i < TASKS; i++) assert_int_equal(tally.runs[i], i < count);
            assert_int_equal(tally.clashes, 0);
        }
        pool_destroy(pool);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_task_runs_once_on_a_worker_of_its_own)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
