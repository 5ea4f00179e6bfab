// Values become colours in shading, after they have been interpolated.
#include "base/memory.h"
#include "support/set.h"

enum { WIDTH = 200, HEIGHT = 20 };

static Colour ramp_at(double share) {
    Ramp ramp;
    ramp_init(&ramp, RAMP_SPECTRUM, 0, 1);
    return colour_from_pixel(ramp_colour(&ramp, share));
}

// Shows the values through the spectrum.
static void add_field(Mesh *mesh, FieldDomain domain, const double *values, double low, double high) {
    Field field = field_named("value", domain, SCALAR_FLOAT64, 1);
    field.values = memory_copy(values, mesh_field_length(mesh, domain), sizeof *values);
    mesh->colouring = (Colouring){COLOUR_BY_FIELD, (uint32_t)mesh->field_count,
                                  FIELD_MAGNITUDE, .ramp = RAMP_SPECTRUM,
                                  .low = low,      .high = high};
    assert_true(mesh_add_field(mesh, &field));
}

static Mesh strip(void) {
    const Vec3 corners[] = {{0, 0, 0}, {0, -HEIGHT, 0},     {WIDTH, -HEIGHT, 0},
                            {0, 0, 0}, {WIDTH, -HEIGHT, 0}, {WIDTH, 0, 0}};
    return shape_from(PRIMITIVE_TRIANGLES, corners, COUNT_OF(corners));
}

static Photo shoot(Mesh mesh) {
    Set set = set_create_flat(WIDTH, HEIGHT);
    set_add(&set, mesh, material_default());
    Photo photo = set_shoot(&set);
    set_destroy(&set);
    return photo;
}

static void assert_whole_ramp(Mesh mesh) {
    Photo photo = shoot(mesh);
    for (int x = 0; x < WIDTH; x++) assert_pixel(photo_pixel(&photo, x, 10), ramp_at((x + 0.5) / WIDTH), 2);
    photo_release(&photo);
}

// As large as GPS times, where floats are 32 apart.
static const double early = 4e8, late = 4e8 + 1;

static void one_triangle_shows_every_colour_between_its_corners(void **state) {
    (void)state;
    Mesh mesh = strip();
    add_field(&mesh, FIELD_ON_POINTS, (double[]){early, early, late, early, late, late}, early, late);
    assert_whole_ramp(mesh);
}

static void so_does_one_line(void **state) {
    (void)state;
    Mesh mesh = shape_from(PRIMITIVE_LINES, (Vec3[]){{0, -10.5, 0}, {WIDTH, -10.5, 0}}, 2);
    add_field(&mesh, FIELD_ON_POINTS, (double[]){early, late}, early, late);
    assert_whole_ramp(mesh);
}

static void a_coordinate_needs_no_field(void **state) {
    (void)state;
    Mesh mesh = strip();
    mesh.colouring = (Colouring){COLOUR_BY_COORDINATE,  .component = 0, .origin = 5e6,
                                 .ramp = RAMP_SPECTRUM, .low = 5e6,     .high = 5e6 + WIDTH};
    assert_whole_ramp(mesh);
}

static void cells_and_categories_are_not_interpolated(void **state) {
    (void)state;
    for (int labels = 0; labels < 2; labels++) {
        Mesh mesh = strip();
        if (labels)
            add_field(&mesh, FIELD_ON_POINTS, (double[]){1, 4, 4, 3, 0, 0}, 0, 4);
        else
            add_field(&mesh, FIELD_ON_CELLS, (double[]){1, 3}, 0, 4);
        mesh.fields[0].categorical = labels;
        Photo photo = shoot(mesh);
        assert_pixel(photo_pixel(&photo, 100, 18), ramp_at(0.25), 2);
        assert_pixel(photo_pixel(&photo, 100, 1), ramp_at(0.75), 2);
        photo_release(&photo);
    }
}

static void points_outside_the_range_take_its_ends(void **state) {
    (void)state;
    const double values[] = {-5, 0.5, INFINITY, NAN};
    Mesh mesh = shape_from(PRIMITIVE_POINTS,
                           (Vec3[]){{20.5, -5.5, 0}, {40.5, -5.5, 0}, {60.5, -5.5, 0}, {80.5, -5.5, 0}}, 4);
    add_field(&mesh, FIELD_ON_POINTS, values, 0, 1);
    Photo photo = shoot(mesh);
    for (int i = 0; i < 3; i++) assert_pixel(photo_pixel(&photo, 20 + 20 * i, 5), ramp_at(values[i]), 1);
    assert_int_equal(photo_pixel(&photo, 80, 5), RAMP_MISSING);
    photo_release(&photo);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(one_triangle_shows_every_colour_between_its_corners),
        cmocka_unit_test(so_does_one_line),
        cmocka_unit_test(a_coordinate_needs_no_field),
        cmocka_unit_test(cells_and_categories_are_not_interpolated),
        cmocka_unit_test(points_outside_the_range_take_its_ends),
    };
    return run_with_every_engine(tests);
}
