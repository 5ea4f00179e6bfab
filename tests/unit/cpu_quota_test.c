// Containers' limits, read from a mock of the control group file system.

#include "base/cpu.h"
#include "support/files.h"
#include "support/test.h"

#include <sched.h>

static void the_tightest_quota_above_a_group_counts(void **state) {
    scratch_text("v2/cpu.max", "max 100000\n");
    scratch_text("v2/pod/cpu.max", "250000 100000\n");
    scratch_text("v2/pod/free/cpu.max", "max 100000\n");
    scratch_text("v2/pod/loose/cpu.max", "800000 100000\n");
    scratch_text("v2/pod/tight/cpu.max", "5000 100000\n");
    const char *root = scratch_path("v2");
    assert_int_equal(cpu_quota(root, "/"), 0);
    assert_int_equal(cpu_quota(root, "/pod"), 3);
    assert_int_equal(cpu_quota(root, "/pod/free"), 3);
    assert_int_equal(cpu_quota(root, "/pod/loose"), 3);
    assert_int_equal(cpu_quota(root, "/pod/tight"), 1);
    assert_int_equal(cpu_quota(scratch_path("absent"), "/pod"), 0);
}

// A container sees its own group at the root, but may be told the host's name for it.
static void the_older_interface_is_read_too(void **state) {
    scratch_text("v1/cpu.cfs_quota_us", "200000\n");
    scratch_text("v1/cpu.cfs_period_us", "50000\n");
    assert_int_equal(cpu_quota(scratch_path("v1"), "/docker/0123"), 4);
    scratch_text("v1/cpu.cfs_quota_us", "-1\n");
    assert_int_equal(cpu_quota(scratch_path("v1"), "/docker/0123"), 0);
}

static void the_affinity_mask_limits_the_count(void **state) {
    cpu_set_t all, one;
    assert_int_equal(sched_getaffinity(0, sizeof all, &all), 0);
    assert_in_range(cpu_count(), 1, CPU_COUNT(&all));
    CPU_ZERO(&one);
    CPU_SET(sched_getcpu(), &one);
    assert_int_equal(sched_setaffinity(0, sizeof one, &one), 0);
    assert_int_equal(cpu_count(), 1);
    sched_setaffinity(0, sizeof all, &all);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_tightest_quota_above_a_group_counts),
                                       cmocka_unit_test(the_older_interface_is_read_too),
                                       cmocka_unit_test(the_affinity_mask_limits_the_count)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
