#include "support/glb.h"

#define CHANNEL(node, path, sampler)                                                       \
    "{'name':'" path "','channels':[{'sampler':0,'target':{'node':" #node ",'path':'" path \
    "'}}],'samplers':[{'input':1," sampler "}]}"

// Accessor 1 holds the times 0 and 2.
static Glb triangle_and_times(void) {
    Glb glb = glb_with_triangle();
    GLB_ARRAY(&glb, 1, "", float, 0, 2);
    return glb;
}

static Vec3 corner_at(Scene *scene, size_t clip, double seconds, size_t instance, int corner) {
    scene_pose(scene, clip, seconds, NULL);
    return placed_corner(scene, instance, 0, corner);
}

static void each_animation_is_a_clip_with_its_own_interpolation(void **state) {
    (void)state;
    Glb glb = triangle_and_times();
    GLB_ARRAY(&glb, 3, "", float, 1, 1, 1, 5, 1, 1);
    GLB_ARRAY(&glb, 4, ",'normalized':true", int16_t, 0, 0, 0, 32767, 0, 0, 32767, 0);
    GLB_ARRAY(&glb, 3, "", float, 9, 9, 9, 0, 0, 0, 0, 0, 4, 0, 0, 0, 0, 0, 0, 9, 9, 9);
    Scene *scene = glb_load(
        &glb,
        TRIANGLE_MESH("", "") ",'nodes':[{'mesh':0},{'children':[0]}],'animations':[" CHANNEL(1, "translation", "'output':2") "," CHANNEL(
            1, "scale",
            "'output':2,'interpolation':'STEP'") "," CHANNEL(0, "rotation",
                                                             "'output':3") "," CHANNEL(0, "translation",
                                                                                       "'output':4,'"
                                                                                       "interpolation':'"
                                                                                       "CUBICSPLINE'") "]");
    assert_int_equal(scene_clip_count(scene), 4);
    assert_string_equal(scene->animators[0].clips[1].name, "scale");
    assert_near(scene->animators[0].clips[1].seconds, 2, 0);
    assert_false(scene->meshes[0].deforms);
    assert_point(corner_at(scene, 0, 0.5, 0, 1), 4, 1, 1, 1e-6);
    assert_point(corner_at(scene, 1, 1.9, 0, 1), 2, 0, 0, 1e-6);
    assert_point(corner_at(scene, 2, 1, 0, 1), 0, 2, 0, 1e-6);
    // It leaves at 4 units a second and comes to rest where it began: z = t (t - 2)^2.
    assert_point(corner_at(scene, 3, 0.5, 0, 0), 0, 0, 1.125, 1e-6);
    scene_destroy(scene);
}

// The second joint stands at (1, 0, 0) and rises by 4. The mesh's own node has no say.
static void a_skin_follows_its_joints_in_every_set(void **state) {
    (void)state;
    Glb glb = triangle_and_times();
    GLB_ARRAY(&glb, 3, "", float, 1, 0, 0, 1, 0, 4);
    GLB_ARRAY(&glb, 16, "", float, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 1, 0, 0, 0, 0, 1, 0, 0, 0,
              0, 1, 0, -1, 0, 0, 1);
    GLB_ARRAY(&glb, 4, "", uint8_t, 0, 99, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0);
    GLB_ARRAY(&glb, 4, "", float, 1, 0, 0, 0, 1, 0, 0, 0, 0.75F, 0, 0, 0);
    GLB_ARRAY(&glb, 4, "", uint8_t, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1);
    GLB_ARRAY(&glb, 4, "", float, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0.25F);
    Scene *scene = glb_load(
        &glb, TRIANGLE_MESH(",'JOINTS_0':4,'WEIGHTS_0':5,'JOINTS_1':6,'WEIGHTS_1':7",
                            "") ",'nodes':[{'mesh':0,'skin':0,'translation':[50,0,0]},{'translation':[1,0,0]}"
                                ",{'children':[1]}],"
                                "'skins':[{'joints':[2,1],'inverseBindMatrices':3}],'animations':[" CHANNEL(
                                    1, "translation", "'output':2") "]");
    assert_true(scene->meshes[0].deforms);
    assert_point(corner_at(scene, 0, 1, 0, 0), 0, 0, 0, 1e-6);
    assert_point(corner_at(scene, 0, 1, 0, 1), 2, 0, 2, 1e-6);
    assert_point(corner_at(scene, 0, 1, 0, 2), 0, 1, 0.5, 1e-6);
    scene_destroy(scene);
}

static void each_node_morphs_its_own_copy_of_a_mesh(void **state) {
    (void)state;
    Glb glb = triangle_and_times();
    GLB_ARRAY(&glb, 3, "", float, 0, 0, 1, 0, 0, 0, 0, 0, 0);
    GLB_ARRAY(&glb, 3, "", float, 10, 0, 0, 0, 0, 0, 0, 0, 0);
    GLB_ARRAY(&glb, 1, "", float, 0, 0, 1, 0.5F);
    Scene *scene = glb_load(&glb, "'meshes':[{'weights':[0.5,0],'primitives':[{'attributes':{'POSITION':0},"
                                  "'targets':[{'POSITION':2},{'POSITION':3}]}]}],'nodes':[{'mesh':0},{'mesh':"
                                  "0,'weights':[0,1]},{'mesh':0}],"
                                  "'animations':[" CHANNEL(2, "weights", "'output':4") "]");
    assert_point(corner_at(scene, 0, 1, 0, 0), 0, 0, 0.5, 1e-6);
    assert_point(corner_at(scene, 0, 1, 1, 0), 10, 0, 0, 1e-6);
    assert_point(corner_at(scene, 0, 1, 2, 0), 2.5, 0, 0.5, 1e-6);
    assert_true(!scene->meshes[0].deforms && !scene->meshes[1].deforms && scene->meshes[2].deforms);
    scene_destroy(scene);
}

static void keys_and_joints_that_do_not_fit_are_refused(void **state) {
    (void)state;
    const char *const faults[][2] = {
        {TRIANGLE_MESH("", "") ",'nodes':[{}],'animations':[" CHANNEL(
             0, "rotation", "'output':2,'interpolation':'CUBICSPLINE'") "]",
         "animations[0].channels[0]: samplers[0]: 2 keys need 6 elements of output, but there are 3"},
        {TRIANGLE_MESH("", "") ",'nodes':[{}],'animations':[" CHANNEL(0, "scale", "'output':0,'input':3") "]",
         "the time of key 1 is out of order"},
        {TRIANGLE_MESH(",'JOINTS_0':2,'WEIGHTS_0':2",
                       "") ",'nodes':[{'mesh':0,'skin':0}],'skins':[{'joints':[0]}]",
         "JOINTS_0 refers to joint 1, but the skin has 1"},
        {"'nodes':[{}],'skins':[{'joints':[3]}]", "skins[0]: refers to nodes[3], but there are 1"}};
    for (size_t i = 0; i < sizeof faults / sizeof *faults; i++) {
        Glb glb = triangle_and_times();
        GLB_ARRAY(&glb, 4, "", uint8_t, 1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0);
        GLB_ARRAY(&glb, 1, "", float, 1, 0);
        glb_refuse(&glb, faults[i][0], faults[i][1]);
    }
}

#define POINTER(path, sampler)                                                                               \
    "{'channels':[{'sampler':0,'target':{'path':'pointer','extensions':{'KHR_animation_pointer':{'pointer':" \
    "'" path "'}}}}],'samplers':[{'input':1," sampler "}]}"

static void pointers_move_and_show_nodes_and_the_end_is_the_last_pose(void **state) {
    Glb glb = triangle_and_times();
    GLB_ARRAY(&glb, 3, "", float, 0, 0, 0, 8, 0, 0);
    GLB_ARRAY(&glb, 1, "", uint8_t, 1, 0);
    Scene *scene =
        glb_load(&glb, TRIANGLE_MESH("", "") ",'nodes':[{'mesh':0},{'children':[0],'extensions':{'KHR_node_"
                                             "visibility':{'visible':false}}},{'mesh':0}],'animations':"
                                             "[" POINTER("/nodes/1/translation", "'output':2") "," POINTER(
                                                 "/nodes/1/extensions/KHR_node_visibility/visible",
                                                 "'output':3,'interpolation':'STEP'") "," POINTER("/materials"
                                                                                                  "/0/"
                                                                                                  "alphaCutof"
                                                                                                  "f",
                                                                                                  "'output':"
                                                                                                  "3") "]");
    assert_point(corner_at(scene, 0, 2, 0, 0), 8, 0, 0, 0);
    assert_point(corner_at(scene, 0, 2.5, 0, 0), 2, 0, 0, 0);
    assert_true(scene->instances[0].suspended && !scene->instances[1].suspended);
    scene_pose(scene, 1, 1, NULL);
    assert_false(scene->instances[0].suspended);
    scene_pose(scene, 1, 2, NULL);
    assert_true(scene->instances[0].suspended);
    assert_warning(scene, "only nodes are animated");
    scene_destroy(scene);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_animation_is_a_clip_with_its_own_interpolation),
        cmocka_unit_test(a_skin_follows_its_joints_in_every_set),
        cmocka_unit_test(each_node_morphs_its_own_copy_of_a_mesh),
        cmocka_unit_test(keys_and_joints_that_do_not_fit_are_refused),
        cmocka_unit_test(pointers_move_and_show_nodes_and_the_end_is_the_last_pose),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
