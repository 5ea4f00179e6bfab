#include "base/memory.h"
#include "scene/rig.h"
#include "support/files.h"
#include "support/geometry.h"

static Quaternion turn(Vec3 axis, double angle) {
    Vec3 v = vec3_scale(axis, sin(angle / 2));
    return (Quaternion){v.x, v.y, v.z, cos(angle / 2)};
}

static Vec3 random_point(Random *random) {
    double x = random_between(random, -2, 2), y = random_between(random, -2, 2);
    return (Vec3){x, y, random_between(random, -2, 2)};
}

static void a_transform_scales_then_turns_then_moves_and_can_be_taken_apart(void **state) {
    (void)state;
    Random random = {1};
    for (int i = 0; i < 1000; i++) {
        Vec3 axis = vec3_normalize(random_point(&random)), p = random_point(&random),
             scale = random_point(&random);
        double angle = i % 10 ? random_between(&random, -7, 7) : PI;
        Trs trs = {random_point(&random), turn(axis, angle), scale};
        Vec3 expected = vec3_add(
            vec3_rotate((Vec3){p.x * scale.x, p.y * scale.y, p.z * scale.z}, axis, angle), trs.translation);
        Affine whole = trs_to_affine(&trs);
        Trs parts = trs_from_affine(&whole);
        Affine again = trs_to_affine(&parts);
        assert_near(vec3_distance(affine_point(&whole, p), expected), 0, 1e-12);
        assert_near(vec3_distance(affine_point(&again, p), expected), 0, 1e-12);
    }
}

static void rotation_is_steady_and_takes_the_short_way(void **state) {
    (void)state;
    const Vec3 z = {0, 0, 1};
    for (int step = 0; step <= 4; step++) {
        Trs trs = trs_identity();
        trs.rotation = quaternion_slerp(turn(z, 0), turn(z, radians(240)), step / 4.0);
        Affine a = trs_to_affine(&trs);
        assert_point(affine_column(&a, 0), cos(radians(-30 * step)), sin(radians(-30 * step)), 0, 1e-12);
    }
}

static double sample(Interpolation interpolation, const float *values, double seconds) {
    double value;
    keyframes_sample(&(Keyframes){interpolation, 3, 1, (float[]){1, 2, 4}, (float *)values}, seconds, false,
                     &value);
    return value;
}

static void keys_hold_at_the_ends_and_a_spline_reproduces_a_cubic(void **state) {
    (void)state;
    const float values[] = {10, 20, 0}, cubes[] = {3, 1, 3, 12, 8, 12, 48, 64, 48}; // t^3 between its slopes
    assert_near(sample(INTERPOLATE_LINEAR, values, 0), 10, 0);
    assert_near(sample(INTERPOLATE_LINEAR, values, 2.5), 15, 0);
    assert_near(sample(INTERPOLATE_LINEAR, values, 9), 0, 0);
    assert_near(sample(INTERPOLATE_STEP, values, 1.99), 10, 0);
    assert_near(sample(INTERPOLATE_STEP, values, 2), 20, 0);
    for (int quarters = 4; quarters <= 16; quarters++)
        assert_near(sample(INTERPOLATE_CUBIC, cubes, quarters / 4.0), pow(quarters / 4.0, 3), 1e-12);
}

enum { POINTS = 10000 }; // several tasks' worth
static const double far = 5e6;

// An arm of points from x = 0 to 2, far from the origin. Beyond its elbow at 1 they follow the forearm, which
// turns a quarter about z in 2 seconds. A morph target at half weight lifts them all by 1.
static Scene *bending_arm(void) {
    Scene *scene = scene_create();
    Rig *rig = rig_create();
    Error error;
    Mesh mesh = {.kind = PRIMITIVE_POINTS,
                 .vertex_count = POINTS,
                 .primitive_count = POINTS,
                 .positions = memory_zeroed(POINTS, sizeof(float[3])),
                 .normals = memory_zeroed(POINTS, sizeof(float[3]))};
    RigDeformer deformer = {.deformation = {.targets = memory_zeroed(1, sizeof(MorphTarget)),
                                            .target_count = 1,
                                            .influences = memory_zeroed(POINTS, sizeof(Influence)),
                                            .influences_per_vertex = 1}};
    float *lift = deformer.deformation.targets->positions = memory_zeroed(POINTS, sizeof(float[3]));
    for (size_t i = 0; i < POINTS; i++) {
        mesh.positions[3 * i] = 2 * (float)i / (POINTS - 1);
        mesh.normals[3 * i + 1] = 1;
        lift[3 * i + 2] = 2;
        deformer.deformation.influences[i] = (Influence){i >= POINTS / 2, 3};
    }
    Affine shoulder = affine_translation((Vec3){far, 0, 0}), elbow = affine_translation((Vec3){1, 0, 0});
    RigJoint joints[] = {{0, affine_identity()}, {1, affine_translation((Vec3){-1, 0, 0})}};
    float half = sqrtf(0.5F);
    RigChannel channel = {RIG_ROTATION,
                          1,
                          {INTERPOLATE_LINEAR, 2, 4, memory_copy((float[]){0, 2}, 2, sizeof(float)),
                           memory_copy((float[]){0, 0, 0, 1, 0, 0, half, half}, 8, sizeof(float))}};
    *rig_add_weights(rig, 1, &deformer.first_weight, &error) = 0.5;
    assert_true(scene_add_mesh(scene, &mesh, NULL, &error) && scene_add_part(scene, "arm", &error) &&
                rig_add_node(rig, RIG_NONE, &shoulder, NULL, &error) &&
                rig_add_node(rig, 0, &elbow, NULL, &error) && rig_add_skin(rig, joints, 2, &error) &&
                rig_attach_deformed(rig, scene, 0, 0, &deformer, &error) &&
                rig_add_clip(rig, "bend", &error) && rig_add_channel(rig, &channel, &error) &&
                rig_install(rig, scene, NULL, &error));
    return scene;
}

static void a_skin_bends_after_morphing_without_losing_precision(void **state) {
    (void)state;
    Scene *scene = bending_arm();
    assert_true(scene_merge(scene, bending_arm(), &(Error){0}));
    Pool *pool = pool_create(3);
    const double moments[] = {2.0 / 3, 2.0 / 3 + 4, 2.0 / 3 - 2}; // the same one, as the clip repeats
    for (size_t i = 0; i < COUNT_OF(moments); i++) {
        uint32_t revision = scene->meshes[1].revision;
        scene_pose(scene, 0, moments[i], pool);
        assert_int_not_equal(scene->meshes[1].revision, revision);
        assert_point(placed_corner(scene, 1, 0, 0), far, 0, 1, 1e-6);
        assert_point(placed_corner(scene, 1, POINTS - 1, 0), far + 1 + sqrt(0.75), 0.5, 1, 1e-6);
        assert_point(vec3_from_floats(scene->meshes[1].normals + 3 * (POINTS - 1)), -0.5, sqrt(0.75), 0,
                     1e-6);
        assert_box(scene_bounds(scene), ((double[]){far, 0, 1, far + 1 + sqrt(0.75), 0.5, 1}), 1e-6);
    }
    pool_destroy(pool);
    scene_destroy(scene);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_transform_scales_then_turns_then_moves_and_can_be_taken_apart),
        cmocka_unit_test(rotation_is_steady_and_takes_the_short_way),
        cmocka_unit_test(keys_hold_at_the_ends_and_a_spline_reproduces_a_cubic),
        cmocka_unit_test(a_skin_bends_after_morphing_without_losing_precision),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
