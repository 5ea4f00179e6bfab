#include "base/memory.h"
#include "base/vec.h"
#include "scene/polygon.h"
#include "support/test.h"

static double cross(const double *a, const double *b) { return a[0] * b[1] - a[1] * b[0]; }

// Stands the outline in each coordinate plane, facing either way. Triangles that are all wound as it is and
// add up to its area cover it exactly.
static void check_cover(double (*points)[2], size_t count, size_t start) {
    float *positions = memory_zeroed(count, 3 * sizeof *positions);
    uint32_t *corners = memory_array(count, sizeof *corners),
             *triangles = memory_array(count, 3 * sizeof *triangles);
    uint8_t *hidden = memory_array(count, 1);
    double area = 0;
    for (size_t i = 0; i < count; i++) {
        positions[3 * i + start % 3] = (float)points[i][0];
        positions[3 * i + (start + 1 + start % 2) % 3] = (float)points[i][1];
        corners[i] = (uint32_t)((i + start) % count);
        area += cross(points[i], points[(i + 1) % count]) / 2;
    }
    assert_true(polygon_triangulate(positions, corners, count, triangles, hidden));
    double covered = 0;
    size_t shown_edges = 0;
    for (size_t i = 0; i < count - 2; i++) {
        double piece = 0;
        for (int k = 0; k < 3; k++) {
            uint32_t from = triangles[3 * i + k], to = triangles[3 * i + (k + 1) % 3];
            piece += cross(points[corners[from]], points[corners[to]]) / 2;
            assert_int_equal(hidden[i] >> k & 1, to != (from + 1) % count);
            shown_edges += to == (from + 1) % count;
        }
        assert_true(piece >= 0);
        covered += piece;
    }
    assert_near(covered, area, 0);
    assert_int_equal(shown_edges, count);
    free(positions);
    free(corners);
    free(triangles);
    free(hidden);
}

static void holes_straight_sides_and_repeated_corners_are_covered(void **state) {
    (void)state;
    double holed[][2] = {{0, 0}, {4, 0}, {4, 4}, {0, 4}, {0, 0}, {1, 1}, {1, 3}, {3, 3}, {3, 1}, {1, 1}};
    double bent[][2] = {{0, 0}, {1, 0}, {2, 0}, {2, 1}, {1, 1}, {1, 1}, {1, 2}, {0, 2}, {0, 2}, {0, 1}};
    double touching[][2] = {{0, 0}, {1, 0}, {1, 1}, {2, 1}, {2, 2}, {1, 2}, {1, 1}, {0, 1}};
    for (size_t start = 0; start < 30; start++) {
        check_cover(holed, COUNT_OF(holed), start);
        check_cover(bent, COUNT_OF(bent), start);
        check_cover(touching, COUNT_OF(touching), start);
    }
}

static void random_stars_are_covered(void **state) {
    (void)state;
    Random random = {1};
    double points[200][2];
    for (size_t round = 0; round < 1000; round++) {
        size_t count = 4 + round % 196;
        for (size_t i = 0; i < count; i++) {
            double angle = 2 * PI * (double)i / (double)count, radius = random_between(&random, 200, 5000);
            points[i][0] = rint(radius * cos(angle));
            points[i][1] = rint(radius * sin(angle));
        }
        check_cover(points, count, round);
    }
}

// Each hole hangs from the outline by a bridge, as CAD programs write a drilled plate.
static void a_row_of_holes_is_covered(void **state) {
    (void)state;
    enum { HOLES = 100 };
    static const double detour[][2] = {{1, 0}, {1, 1}, {1, 2}, {2, 2}, {2, 1}, {1, 1}, {1, 0}};
    double points[7 * HOLES + 4][2] = {{3 * HOLES, 0}, {3 * HOLES, 3}, {0, 3}, {0, 0}};
    for (size_t i = 0; i < 7 * HOLES; i++) {
        size_t hole = i / 7;
        points[4 + i][0] = detour[i % 7][0] + 3 * (double)hole;
        points[4 + i][1] = detour[i % 7][1];
    }
    for (size_t start = 0; start < 30; start++) check_cover(points, COUNT_OF(points), start);
}

// Whole heights give many corners in line, and sides that double back.
static void random_skylines_are_covered(void **state) {
    (void)state;
    Random random = {2};
    double points[62][2];
    for (size_t round = 0; round < 3000; round++) {
        size_t columns = 2 + round % 29, count = 0;
        for (size_t i = 0; i < columns; i++) {
            double height = 1 + random_next(&random) % 4;
            for (size_t side = 0; side < 2; side++, count++) {
                points[count][0] = -(double)(i + side);
                points[count][1] = height;
            }
        }
        for (size_t side = 0; side < 2; side++, count++) {
            points[count][0] = side ? 0 : -(double)columns;
            points[count][1] = 0;
        }
        check_cover(points, count, round);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(holes_straight_sides_and_repeated_corners_are_covered),
        cmocka_unit_test(random_stars_are_covered),
        cmocka_unit_test(a_row_of_holes_is_covered),
        cmocka_unit_test(random_skylines_are_covered),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
