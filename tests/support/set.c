#include "support/set.h"

#include "base/memory.h"

#include <string.h>

// cmocka gives helpers no way to a test's state.
static Engine engine_under_test = ENGINE_RASTER;

int set_run_with_every_engine(const struct CMUnitTest *tests, size_t count) {
    int failures = 0;
    for (engine_under_test = 0; engine_under_test < ENGINE_COUNT; engine_under_test++) {
        print_message("The %s engine\n", engine_names[engine_under_test]);
        failures += _cmocka_run_group_tests(engine_names[engine_under_test], tests, count, NULL, NULL);
    }
    engine_under_test = ENGINE_RASTER;
    return test_exit_status(failures);
}

Set set_create(int width, int height) {
    Set set = {.scene = scene_create(), .width = width, .height = height, .threads = 1};
    set.def.camera = (Camera){.position = {0, 0, 10}, .view_up = {0, 1, 0}, .view_angle = 45};
    set.def.look = look_default();
    set.def.look.engine = engine_under_test;
    set.def.look.shading = SHADING_UNLIT;
    set.def.look.background = (Colour){0, 0, 0, 1};
    return set;
}

Set set_create_flat(int width, int height) {
    Set set = set_create(width, height);
    set.def.look.projection = PROJECTION_ORTHOGRAPHIC;
    set.def.camera.position = (Vec3){width / 2.0, -height / 2.0, 1000};
    set.def.camera.focal_point = (Vec3){width / 2.0, -height / 2.0, 0};
    set.def.camera.view_angle = 2 * degrees(atan(height / 2000.0));
    return set;
}

void set_destroy(Set *set) {
    if (set->prepared)
        prepared_scene_destroy(set->prepared);
    else
        scene_destroy(set->scene);
}

uint32_t set_add(Set *set, Mesh mesh, Material material) {
    Error error;
    assert_true(scene_add_model(set->scene, &mesh, &material, (Vec3){0, 0, 0}, NULL, &error));
    return (uint32_t)set->scene->instance_count - 1;
}

int32_t set_add_texture(Set *set, TextureDef def) {
    Error error;
    Texture texture;
    assert_true(texture_create(&texture, &def, &error) && scene_add_texture(set->scene, &texture, &error));
    return (int32_t)set->scene->texture_count - 1;
}

const Snapshot *set_snapshot(Set *set, Pool *pool) {
    Error error;
    if (!set->prepared)
        set->prepared = prepared_scene_create(set->scene, &(PrepareDef){.pool = pool}, &error);
    if (!set->prepared) fail_msg("%s", error.message);
    set->scene->revision++; // tests move and hide things directly
    const Snapshot *snapshot = prepared_scene_snapshot(set->prepared, pool, &error);
    if (!snapshot) fail_msg("%s", error.message);
    snapshot_release(snapshot);
    return snapshot;
}

static Renderer *roll(Set *set, Pool *pool) {
    Error error;
    Renderer *renderer = renderer_create(pool, set->simd, &error);
    if (!renderer) fail_msg("%s", error.message);
    return renderer;
}

Photo set_shoot(Set *set) {
    Pool *pool = pool_create(set->threads);
    Renderer *renderer = roll(set, pool);
    size_t count = (size_t)set->width * set->height;
    Photo photo = {set->width, set->height, memory_zeroed(count, sizeof(Pixel)),
                   memory_zeroed(count, sizeof(float))};
    Picture picture = {
        .width = set->width, .height = set->height, .pixels = photo.pixels, .depth = photo.depth};
    Error error;
    if (!renderer_draw(renderer, set_snapshot(set, pool), &set->def, &picture, &photo.stats, &error))
        fail_msg("%s", error.message);
    renderer_destroy(renderer);
    pool_destroy(pool);
    return photo;
}

bool set_pick(Set *set, int x, int y, Pick *pick) {
    Renderer *renderer = roll(set, NULL);
    Error error;
    bool found = renderer_pick(renderer, set_snapshot(set, NULL), &set->def, set->width, set->height, x, y,
                               pick, &error) == PICKED_SURFACE;
    renderer_destroy(renderer);
    return found;
}

void photo_release(Photo *photo) {
    free(photo->pixels);
    free(photo->depth);
}

int photo_count_covered(const Photo *photo) {
    int count = 0;
    for (int i = 0; i < photo->width * photo->height; i++) count += isfinite(photo->depth[i]) != 0;
    return count;
}

int photo_count_differences(const Photo *a, const Photo *b) {
    int count = 0;
    for (int i = 0; i < a->width * a->height; i++)
        count += a->pixels[i] != b->pixels[i] || a->depth[i] != b->depth[i];
    return count;
}

double photo_depth_agreement(const Photo *a, const Photo *b) {
    int covered = 0, same = 0;
    for (int i = 0; i < a->width * a->height; i++) {
        covered += isfinite(a->depth[i]) || isfinite(b->depth[i]);
        same += fabsf(a->depth[i] - b->depth[i]) < 1e-3F * fminf(fabsf(a->depth[i]), fabsf(b->depth[i]));
    }
    return (double)same / covered;
}

void set_assert_pixel(Pixel actual, Colour expected, double tolerance, const char *file, int line) {
    test_assert_near(actual >> 16 & 255, 255.0 * expected.r, tolerance, "red", file, line);
    test_assert_near(actual >> 8 & 255, 255.0 * expected.g, tolerance, "green", file, line);
    test_assert_near(actual & 255, 255.0 * expected.b, tolerance, "blue", file, line);
    test_assert_near(actual >> 24, 255.0 * expected.a, tolerance, "alpha", file, line);
}

Material paint(Colour colour) {
    Material material = material_default();
    material.base = colour;
    material.unpainted = false;
    material.alpha_mode = colour.a < 1 ? ALPHA_BLEND : ALPHA_OPAQUE;
    return material;
}

Mesh shape_from(PrimitiveKind kind, const Vec3 *corners, size_t corner_count) {
    Mesh mesh = {.kind = kind, .vertex_count = corner_count, .primitive_count = corner_count / kind};
    mesh.positions = memory_array(corner_count, 3 * sizeof(float));
    for (size_t i = 0; i < corner_count; i++) vec3_to_floats(corners[i], mesh.positions + 3 * i);
    return mesh;
}

// Vertices row by row, with u along a row and v falling from row to row. The caller places them.
static Mesh grid(int columns, int rows) {
    Mesh mesh = {.kind = PRIMITIVE_TRIANGLES,
                 .vertex_count = (size_t)(columns + 1) * (rows + 1),
                 .primitive_count = (size_t)2 * columns * rows};
    mesh.positions = memory_array(mesh.vertex_count, 3 * sizeof(float));
    mesh.uvs[0] = memory_array(mesh.vertex_count, 2 * sizeof(float));
    mesh.indices = memory_array(mesh.primitive_count, 3 * sizeof(uint32_t));
    mesh.hidden_edges = memory_array(mesh.primitive_count, 1);
    memset(mesh.hidden_edges, 1 << 1, mesh.primitive_count);
    for (int row = 0; row <= rows; row++)
        for (int column = 0; column <= columns; column++) {
            uint32_t here = row * (columns + 1) + column, above = here + columns + 1;
            mesh.uvs[0][2 * here] = (float)column / (float)columns;
            mesh.uvs[0][2 * here + 1] = 1 - (float)row / (float)rows;
            const uint32_t corners[6] = {here, here + 1, above, above + 1, above, here + 1};
            if (row < rows && column < columns)
                memcpy(mesh.indices + 6 * (row * columns + column), corners, sizeof corners);
        }
    return mesh;
}

Mesh shape_sheet(Vec3 corner, Vec3 across, Vec3 along, int cells, double shake, Random *random) {
    Mesh mesh = grid(cells, cells);
    for (int row = 0; row <= cells; row++)
        for (int column = 0; column <= cells; column++) {
            bool shaken = shake > 0 && row % cells != 0 && column % cells != 0;
            double x = column + (shaken ? random_between(random, -shake, shake) : 0);
            double y = row + (shaken ? random_between(random, -shake, shake) : 0);
            vec3_to_floats(vec3_add_scaled(vec3_add_scaled(corner, across, x / cells), along, y / cells),
                           mesh.positions + 3 * (row * (cells + 1) + column));
        }
    return mesh;
}

Mesh shape_square(Vec3 centre, Vec3 right, Vec3 up) {
    return shape_sheet(vec3_sub(vec3_sub(centre, right), up), vec3_scale(right, 2), vec3_scale(up, 2), 1, 0,
                       NULL);
}

Mesh shape_ball(Vec3 centre, double radius, int rings) {
    int columns = 2 * rings;
    Mesh mesh = grid(columns, rings);
    mesh.normals = memory_array(mesh.vertex_count, 3 * sizeof(float));
    for (int row = 0; row <= rings; row++)
        for (int column = 0; column <= columns; column++) {
            double level = row % rings ? sin(PI * row / rings) : 0, turn = PI * (column % columns) / rings;
            Vec3 normal = {level * sin(turn), -cos(PI * row / rings), level * cos(turn)};
            size_t at = 3 * (size_t)(row * (columns + 1) + column);
            vec3_to_floats(normal, mesh.normals + at);
            vec3_to_floats(vec3_add_scaled(centre, normal, radius), mesh.positions + at);
        }
    return mesh;
}

static Vec3 random_point(Random *random, double reach) {
    double x = random_between(random, -reach, reach), y = random_between(random, -reach, reach);
    return (Vec3){x, y, random_between(random, -reach, reach)};
}

Mesh shape_soup(PrimitiveKind kind, size_t count, double spread, double size, Random *random) {
    Mesh mesh = {.kind = kind, .vertex_count = count * kind, .primitive_count = count};
    mesh.positions = memory_array(mesh.vertex_count, 3 * sizeof(float));
    mesh.colours = memory_array(mesh.vertex_count, sizeof(Pixel));
    Vec3 centre = {0};
    for (size_t i = 0; i < mesh.vertex_count; i++) {
        if (i % kind == 0) centre = random_point(random, spread);
        vec3_to_floats(vec3_add(centre, random_point(random, size / 2)), mesh.positions + 3 * i);
        mesh.colours[i] = random_next(random) | 0xff000000;
    }
    return mesh;
}

double shape_cast(const Mesh *mesh, Vec3 origin, Vec3 direction, double least) {
    double nearest = INFINITY;
    for (size_t triangle = 0; triangle < mesh->primitive_count; triangle++) {
        Vec3 p[3];
        for (int i = 0; i < 3; i++)
            p[i] = vec3_sub(vec3_from_floats(mesh->positions + 3 * (size_t)mesh_corner(mesh, triangle, i)),
                            origin);
        Vec3 normal = vec3_cross(vec3_sub(p[1], p[0]), vec3_sub(p[2], p[0]));
        double facing = vec3_dot(normal, direction), distance = vec3_dot(normal, p[0]) / facing;
        bool inside = distance > least && distance < nearest;
        for (int i = 0; inside && i < 3; i++)
            inside = vec3_dot(vec3_cross(p[i], p[(i + 1) % 3]), direction) * facing >= 0;
        if (inside) nearest = distance;
    }
    return nearest;
}
