// Colours against values worked out from the formulas in docs/command-line.md.
#include "base/memory.h"
#include "render/frame/view.h"
#include "support/set.h"

enum { SIDE = 101, MIDDLE = 50 };

static const Colour orange = {0.9F, 0.5F, 0.2F, 1}, white = {1, 1, 1, 1};
static const Vec3 origin = {0, 0, 0}, right = {3, 0, 0}, up = {0, 3, 0};

static Colour dimmed(Colour c, double light) {
    return (Colour){(float)(c.r * light), (float)(c.g * light), (float)(c.b * light), c.a};
}

static Pixel shoot_middle(Set *set) {
    Photo photo = set_shoot(set);
    Pixel pixel = photo_pixel(&photo, MIDDLE, MIDDLE);
    photo_release(&photo);
    return pixel;
}

static Vec3 seen_at(const Set *set, const Photo *photo, int x, int y) {
    View view = view_create(&set->def.camera, set->def.look.projection, set->width, set->height,
                            set->prepared->bounds);
    return view_unproject(&view, x + 0.5, y + 0.5, photo_depth(photo, x, y));
}

static void unlit_is_exactly_the_base_colour(void **state) {
    (void)state;
    Set set = set_create(SIDE, SIDE);
    set_add(&set, shape_ball(origin, 3, 8), paint(colour_from_pixel(0xff1234fe)));
    assert_int_equal(shoot_middle(&set), 0xff1234fe);
    set.def.colour = colour_from_pixel(0xff80017f);
    assert_int_equal(shoot_middle(&set), 0xff80017f);
    set_destroy(&set);
}

static void smooth_and_normals_follow_a_ball_in_any_unit(void **state) {
    (void)state;
    for (int variant = 0; variant < 6; variant++) {
        double unit = pow(1e9, variant % 3 - 1);
        Set set = set_create(SIDE, SIDE);
        set.def.camera.position.z *= unit;
        set.def.look.projection = variant < 3 ? PROJECTION_PERSPECTIVE : PROJECTION_ORTHOGRAPHIC;
        set_add(&set, shape_ball(origin, 3 * unit, 40), paint(orange));
        set.def.look.shading = SHADING_SMOOTH;
        Photo smooth = set_shoot(&set);
        set.def.look.shading = SHADING_NORMALS;
        Photo normals = set_shoot(&set);
        for (int y = 28; y < 72; y++)
            for (int x = 28; x < 72; x++) {
                Vec3 n = vec3_normalize(seen_at(&set, &smooth, x, y));
                assert_pixel(photo_pixel(&smooth, x, y), dimmed(orange, 0.2 + 0.8 * n.z), 1);
                Colour direction = {(float)(n.x + 1) / 2, (float)(n.y + 1) / 2, (float)(n.z + 1) / 2, 1};
                assert_pixel(photo_pixel(&normals, x, y), direction, 1);
            }
        photo_release(&smooth);
        photo_release(&normals);
        set_destroy(&set);
    }
}

static void flat_and_lamp_use_the_face_from_either_side(void **state) {
    (void)state;
    for (int side = -1; side <= 1; side += 2) {
        Set set = set_create(SIDE, SIDE);
        Vec3 normal = {0.6, 0, 0.8};
        set_add(&set, shape_square(origin, (Vec3){8.0 * side, 0, -6.0 * side}, (Vec3){0, 9, 0}),
                paint(orange));
        set.def.look.shading = SHADING_FLAT;
        assert_pixel(shoot_middle(&set), dimmed(orange, 0.2 + 0.8 * 0.8), 0.6);
        set.def.look.shading = SHADING_LAMP;
        set.def.look.light_intensity = 0.9F;
        Photo photo = set_shoot(&set);
        for (int x = 0; x < SIDE; x++) {
            Vec3 ray = vec3_sub(seen_at(&set, &photo, x, 30), set.def.camera.position);
            double light = 0.9 * 10 * fabs(vec3_dot(normal, vec3_normalize(ray))) / vec3_length(ray);
            assert_pixel(photo_pixel(&photo, x, 30), dimmed(orange, fmin(light, 1)), 0.6);
        }
        photo_release(&photo);
        set_destroy(&set);
    }
}

static void stretched_instances_keep_their_normals_square_to_the_surface(void **state) {
    (void)state;
    Set set = set_create(SIDE, SIDE);
    set.def.look.shading = SHADING_SMOOTH;
    set_add(&set, shape_square(origin, (Vec3){1, 0, 1}, up), paint(white));
    set.scene->instances[0].transform = affine_scaling((Vec3){4, 1, -3});
    assert_pixel(shoot_middle(&set), dimmed(white, 0.2 + 0.8 * 0.8), 1);
    set_destroy(&set);
}

static void colours_and_textures_are_correct_in_perspective(void **state) {
    (void)state;
    // Both red, from the vertices, and green, from the texture, measure the way along a steep wall.
    Set set = set_create(SIDE, SIDE);
    Pixel ramp[256];
    for (uint32_t i = 0; i < 256; i++) ramp[i] = pixel_from_bytes(255, i, 0, 255);
    Material material = paint(white);
    material.maps[MAP_BASE].texture = set_add_texture(&set, (TextureDef){ramp, 256, 1, .wrap_u = WRAP_CLAMP});
    Mesh wall = shape_square(origin, (Vec3){2, 0, -7}, up);
    wall.colours = memory_copy((Pixel[]){0xff00ffff, 0xffffffff, 0xff00ffff, 0xffffffff}, 4, sizeof(Pixel));
    set_add(&set, wall, material);
    Photo photo = set_shoot(&set);
    for (int x = 0; x < 62; x++) {
        float along = (float)(seen_at(&set, &photo, x, 45).x + 2) / 4;
        assert_pixel(photo_pixel(&photo, x, 45), ((Colour){along, along, 0, 1}), 1.5);
    }
    photo_release(&photo);
    set_destroy(&set);
}

static void a_line_blends_its_colours_in_perspective(void **state) {
    (void)state;
    Set set = set_create(SIDE, SIDE);
    Mesh line = shape_from(PRIMITIVE_LINES, (Vec3[]){{-1, 0, 7}, {3, 0, -9}}, 2);
    line.colours = memory_copy((Pixel[]){0xff000000, 0xffffffff}, 2, sizeof(Pixel));
    set_add(&set, line, material_default());
    assert_pixel(shoot_middle(&set), dimmed(white, 0.25), 1);
    set_destroy(&set);
}

static Material chequered(Set *set, Wrap wrap, float repeats) {
    Material material = paint(white);
    const Pixel texels[] = {0xffff0000, 0xff00ff00, 0xff0000ff, 0xffffffff};
    material.maps[MAP_BASE].texture =
        set_add_texture(set, (TextureDef){texels, 2, 2, .wrap_u = wrap, .wrap_v = wrap});
    material.maps[MAP_BASE].transform[0][0] = material.maps[MAP_BASE].transform[1][1] = repeats;
    return material;
}

static void textures_stand_upright_and_wrap_as_asked(void **state) {
    (void)state;
    // Texels are five pixels wide, so the centres of the first row lie at x = 2.5, 7.5 and so on.
    const Pixel red = 0xffff0000, green = 0xff00ff00;
    const Pixel expected[][4] = {[WRAP_REPEAT] = {red, green, red, green},
                                 [WRAP_CLAMP] = {red, green, green, green},
                                 [WRAP_MIRROR] = {red, green, green, red}};
    for (Wrap wrap = 0; wrap <= WRAP_MIRROR; wrap++) {
        Set set = set_create_flat(20, 20);
        set_add(&set, shape_square((Vec3){10, -10, 0}, (Vec3){10, 0, 0}, (Vec3){0, 10, 0}),
                chequered(&set, wrap, 2));
        Photo photo = set_shoot(&set);
        for (int i = 0; i < 4; i++) assert_int_equal(photo_pixel(&photo, 2 + 5 * i, 2), expected[wrap][i]);
        assert_int_equal(photo_pixel(&photo, 2, 7), 0xff0000ff);
        assert_pixel(photo_pixel(&photo, 4, 2), ((Colour){0.6F, 0.4F, 0, 1}), 1);
        photo_release(&photo);
        set_destroy(&set);
    }
}

static void distant_textures_become_their_mean(void **state) {
    (void)state;
    Set set = set_create(SIDE, SIDE);
    set_add(&set, shape_square(origin, right, up), chequered(&set, WRAP_REPEAT, 97.3F));
    Photo photo = set_shoot(&set);
    for (int x = 20; x < 80; x++) assert_pixel(photo_pixel(&photo, x, x), dimmed(white, 0.5), 1);
    photo_release(&photo);
    set_destroy(&set);
}

static void texture_coordinates_that_are_not_numbers_are_harmless(void **state) {
    (void)state;
    Set set = set_create(SIDE, SIDE);
    Mesh square = shape_square(origin, right, up);
    square.uvs[0][0] = NAN;
    square.uvs[0][7] = 3e38F;
    set_add(&set, square, chequered(&set, WRAP_MIRROR, 5));
    assert_int_equal(shoot_middle(&set) >> 24, 255);
    set_destroy(&set);
}

static void edges_and_wireframes_leave_out_the_diagonals_of_polygons(void **state) {
    (void)state;
    Set set = set_create_flat(60, 60);
    set_add(&set, shape_sheet((Vec3){10.5, -50.5, 0}, (Vec3){40, 0, 0}, (Vec3){0, 40, 0}, 2, 0, NULL),
            paint(white));
    set.def.look.style = STYLE_WIREFRAME;
    Photo wires = set_shoot(&set);
    assert_int_equal(photo_count_covered(&wires), 6 * 41 - 9);
    set.def.look.style = STYLE_EDGES;
    Photo edges = set_shoot(&set);
    for (int y = 11; y < 50; y++)
        for (int x = 11; x < 50; x++)
            assert_pixel(photo_pixel(&edges, x, y), dimmed(white, x == 30 || y == 30 ? 0.2 : 1), 0.6);
    photo_release(&wires);
    photo_release(&edges);
    set_destroy(&set);
}

static Pixel shoot_physical(Material material, Pixel texel, MapKind map) {
    Set set = set_create(SIDE, SIDE);
    set.def.look.shading = SHADING_AUTO;
    material.physical = true;
    material.maps[map].texture = set_add_texture(&set, (TextureDef){&texel, 1, 1});
    set_add(&set, shape_square(origin, right, up), material);
    Pixel pixel = shoot_middle(&set);
    set_destroy(&set);
    return pixel;
}

static void emission_passes_through_linear_light_unchanged(void **state) {
    (void)state;
    // A black metal reflects nothing head on, and the tone curve leaves pure colours below its knee alone.
    Material material = paint((Colour){0, 0, 0, 1});
    material.metallic = material.emissive[0] = material.emissive[1] = 1;
    for (uint32_t level = 0; level < 220; level += 13)
        assert_pixel(shoot_physical(material, pixel_from_bytes(level, level / 2, 200, 255), MAP_EMISSIVE),
                     colour_from_pixel(pixel_from_bytes(level, level / 2, 0, 255)), 1);
}

static void a_normal_map_tilts_the_surface_as_gltf_means(void **state) {
    (void)state;
    for (int axis = 0; axis < 2; axis++) {
        Material material = paint(orange);
        material.metallic = 0;
        material.roughness = 0.8F;
        Set set = set_create(SIDE, SIDE);
        set.def.look.shading = SHADING_PBR;
        set_add(&set,
                axis ? shape_square(origin, right, (Vec3){0, 4, -3})
                     : shape_square(origin, (Vec3){4, 0, -3}, up),
                material);
        // (0.6, 0, 0.8) and (0, 0.6, 0.8)
        assert_pixel(shoot_physical(material, axis ? 0xff80cce6 : 0xffcc80e6, MAP_NORMAL),
                     colour_from_pixel(shoot_middle(&set)), 2);
        set_destroy(&set);
    }
}

static void metal_and_occlusion_maps_use_their_own_channels(void **state) {
    (void)state;
    Material material = paint(orange), plain = material;
    material.metallic = material.roughness = 1;
    plain.metallic = 0.2F;
    plain.roughness = 0.6F;
    assert_pixel(shoot_physical(material, 0xff009933, MAP_METAL_ROUGHNESS),
                 colour_from_pixel(shoot_physical(plain, 0xffff0000, MAP_OCCLUSION)), 1);
    assert_true((shoot_physical(plain, 0xff00ffff, MAP_OCCLUSION) >> 16 & 255) + 50 <
                (shoot_physical(plain, 0xffff0000, MAP_OCCLUSION) >> 16 & 255));
}

static void eye_dome_lighting_shades_the_slopes_of_a_bare_cloud(void **state) {
    (void)state;
    Set set = set_create_flat(40, 10);
    set.def.look.shading = SHADING_AUTO;
    set.def.point_size = 1;
    Vec3 points[400];
    for (int y = 0; y < 10; y++)
        for (int x = 0; x < 40; x++)
            points[40 * y + x] = (Vec3){x + 0.5, -y - 0.5, x < 20 ? 0 : 3 * (x - 20)};
    set_add(&set, shape_from(PRIMITIVE_POINTS, points, 400), paint(white));
    Photo photo = set_shoot(&set);
    assert_int_equal(photo_pixel(&photo, 10, 5), 0xffffffff);
    assert_in_range(photo_pixel(&photo, 30, 5) & 255, 100, 200);
    photo_release(&photo);
    set_destroy(&set);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(unlit_is_exactly_the_base_colour),
        cmocka_unit_test(smooth_and_normals_follow_a_ball_in_any_unit),
        cmocka_unit_test(flat_and_lamp_use_the_face_from_either_side),
        cmocka_unit_test(stretched_instances_keep_their_normals_square_to_the_surface),
        cmocka_unit_test(colours_and_textures_are_correct_in_perspective),
        cmocka_unit_test(a_line_blends_its_colours_in_perspective),
        cmocka_unit_test(textures_stand_upright_and_wrap_as_asked),
        cmocka_unit_test(distant_textures_become_their_mean),
        cmocka_unit_test(texture_coordinates_that_are_not_numbers_are_harmless),
        cmocka_unit_test(edges_and_wireframes_leave_out_the_diagonals_of_polygons),
        cmocka_unit_test(emission_passes_through_linear_light_unchanged),
        cmocka_unit_test(a_normal_map_tilts_the_surface_as_gltf_means),
        cmocka_unit_test(metal_and_occlusion_maps_use_their_own_channels),
        cmocka_unit_test(eye_dome_lighting_shades_the_slopes_of_a_bare_cloud),
    };
    return run_with_every_engine(tests);
}
