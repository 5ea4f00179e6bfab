// What rays cost the library's host. It is a program of its own, as Embree stays loaded once it is.
#include "api/swoop.h"
#include "support/test.h"

#include <dirent.h>
#include <dlfcn.h>
#include <string.h>

enum { SIDE = 16, TRIANGLES = 20000 }; // enough for Embree to share its work among any threads that it has

static bool is_loaded(const char *soname) {
    void *library = dlopen(soname, RTLD_LAZY | RTLD_NOLOAD);
    if (library) dlclose(library);
    return library != NULL;
}

static int thread_count(void) {
    DIR *tasks = opendir("/proc/self/task");
    int count = 0;
    for (struct dirent *entry; tasks && (entry = readdir(tasks));) count += entry->d_name[0] != '.';
    if (tasks) closedir(tasks);
    return count;
}

static swoop_context *open_soup(size_t triangles) {
    static float positions[9 * TRIANGLES];
    Random random = {1};
    for (int i = 0; i < 9 * TRIANGLES; i++)
        positions[i] = i % 9 < 3 ? (float)random_between(&random, -1, 1)
                                 : positions[i - 3] + (float)random_between(&random, -0.1, 0.1);
    swoop_mesh mesh = {sizeof mesh, .vertex_count = (size_t)3 * TRIANGLES, .positions = positions,
                       .triangle_count = triangles};
    swoop_context *swoop = swoop_create(1);
    assert_true(swoop_open_mesh(swoop, &mesh));
    return swoop;
}

static void render(swoop_context *swoop, const char *engine) {
    float depth[SIDE * SIDE];
    assert_true(swoop_set(swoop, "engine", engine) && swoop_render(swoop, SIDE, SIDE, NULL, 0, depth));
}

static void embree_loads_with_the_first_ray_and_starts_no_threads(void **state) {
    (void)state;
    swoop_context *points = open_soup(0), *triangles = open_soup(TRIANGLES);
    int threads = thread_count();
    render(triangles, "raster");
    render(points, "ray");
    assert_false(is_loaded(SWOOP_EMBREE_SONAME) || is_loaded("libtbb.so.12"));
    render(triangles, "ray");
    assert_true(is_loaded(SWOOP_EMBREE_SONAME));
    assert_int_equal(thread_count(), threads);
    swoop_destroy(points);
    swoop_destroy(triangles);
}

static void the_hosts_tbb_keeps_its_threads(void **state) {
    (void)state;
    // What tbb::global_control::active_value() calls. Parameter 0 is max_allowed_parallelism.
    void *tbb = dlopen("libtbb.so.12", RTLD_LAZY);
    void *address = tbb ? dlsym(tbb, "_ZN3tbb6detail2r127global_control_active_valueEi") : NULL;
    if (!address) skip();
    size_t (*active_value)(int parameter);
    memcpy((void *)&active_value, (const void *)&address, sizeof address);
    size_t allowed = active_value(0);
    if (allowed < 2) skip();

    swoop_context *swoop = open_soup(TRIANGLES);
    render(swoop, "ray");
    assert_int_equal(active_value(0), allowed);
    swoop_destroy(swoop);
    assert_int_equal(active_value(0), allowed);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(embree_loads_with_the_first_ray_and_starts_no_threads),
        cmocka_unit_test(the_hosts_tbb_keeps_its_threads),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
