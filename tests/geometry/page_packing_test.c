// The order of a cloud's points, and the packing of their numbers.
#include "geometry/pages/bit_packing.h"
#include "geometry/pages/morton.h"
#include "support/test.h"

#include <math.h>
#include <stdlib.h>

static void every_width_and_count_comes_back(void **state) {
    (void)state;
    enum { MOST = 23 };
    Random random = {1};
    for (unsigned width = 0; width <= 32; width++)
        for (size_t count = 2; count <= MOST; count++) {
            uint32_t mask = (uint32_t)(((uint64_t)1 << width) - 1), least = width < 31 ? -5U : 1U << 31;
            int32_t values[MOST], unpacked[MOST];
            for (size_t i = 0; i < count; i++)
                values[i] = (int32_t)(least + (i == 0 ? mask : i == 1 ? 0 : random_next(&random) & mask));
            uint8_t bytes[sizeof values + 5 + PACKING_SLACK] = {0};
            const uint8_t *end = bits_pack(bytes, values, count);
            assert_int_equal(end - bytes, 5 + (count * width + 7) / 8);
            assert_ptr_equal(bits_unpack(bytes, end, unpacked, count), end);
            assert_memory_equal(unpacked, values, count * sizeof *values);
            assert_null(bits_unpack(bytes, end - 1, unpacked, count));
        }
}

static uint32_t cell_of(const MortonOrder *order, const float *position, int level) {
    const double corner[3] = {order->corner.x, order->corner.y, order->corner.z};
    uint32_t code = 0;
    for (int step = 1; step <= level; step++)
        for (int axis = 2; axis >= 0; axis--)
            code = 2 * code + (uint32_t)ldexp((position[axis] - corner[axis]) / order->side, step) % 2;
    return code;
}

// Half of the points crowd into one corner, so that the sort meets both full and nearly empty buckets.
static void the_points_of_a_cell_follow_each_other(void **state) {
    (void)state;
    enum { COUNT = 20000 };
    Random random = {2};
    static float positions[3 * COUNT];
    static uint32_t starts[COUNT + 1];
    static bool is_listed[COUNT];
    for (int i = 0; i < 3 * COUNT; i++)
        positions[i] = (float)(random_next(&random) % (i / 3 % 2 ? 1000 : 90));
    MortonOrder order;
    assert_true(morton_sort(&order, positions, COUNT));
    assert_int_equal(order.count, COUNT);
    for (size_t i = 0; i < COUNT; i++) {
        assert_false(is_listed[order.points[i]]);
        is_listed[order.points[i]] = true;
    }
    for (int level = 0; level <= 10; level++) {
        size_t cells = morton_list_cells(order.shared, 0, COUNT, level, starts), cell = 0;
        assert_int_equal(morton_count_cells(order.shared, 0, COUNT, level), cells);
        for (size_t i = 1; i < COUNT; i++) {
            uint32_t last = cell_of(&order, positions + 3 * (size_t)order.points[i - 1], level),
                     own = cell_of(&order, positions + 3 * (size_t)order.points[i], level);
            assert_true(last <= own);
            if (last < own) assert_int_equal(starts[++cell], i);
        }
        assert_int_equal(cell + 1, cells);
        assert_int_equal(starts[cells], COUNT);
    }
    morton_release(&order);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_width_and_count_comes_back),
        cmocka_unit_test(the_points_of_a_cell_follow_each_other),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
