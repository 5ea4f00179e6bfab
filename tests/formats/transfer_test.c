// A helper's answer is checked before it is used.
#include "formats/helper/transfer.h"
#include "scene/rig_private.h"
#include "support/test.h"

#include "base/memory.h"

#define COPY(type, ...) memory_copy((type[]){__VA_ARGS__}, 1, sizeof((type[]){__VA_ARGS__}))

// A skinned triangle, whose one joint rises by 4 in a second.
static SceneReply make_reply(void) {
    SceneReply reply = {.scene = scene_create(), .rig = rig_create()};
    Error error;
    Affine identity = affine_identity();
    Material material = material_default();
    Mesh mesh = {.kind = PRIMITIVE_TRIANGLES,
                 .vertex_count = 3,
                 .primitive_count = 1,
                 .positions = COPY(float, 0, 0, 0, 1, 0, 0, 0, 1, 0),
                 .indices = COPY(uint32_t, 0, 1, 2)};
    RigDeformer deformer = {
        .deformation = {.influences = COPY(Influence, {0, 1}, {0, 1}, {0, 1}), .influences_per_vertex = 1}};
    RigChannel rise = {
        RIG_TRANSLATION, 0, {INTERPOLATE_LINEAR, 2, 3, COPY(float, 0, 1), COPY(float, 0, 0, 0, 0, 0, 4)}};
    assert_true(scene_add_material(reply.scene, &material, &error) &&
                scene_add_mesh(reply.scene, &mesh, NULL, &error) &&
                scene_add_part(reply.scene, "part", &error) &&
                rig_add_node(reply.rig, RIG_NONE, &identity, NULL, &error) &&
                rig_add_skin(reply.rig, &(RigJoint){0, identity}, 1, &error) &&
                rig_attach_deformed(reply.rig, reply.scene, 0, 0, &deformer, &error) &&
                rig_add_clip(reply.rig, "rise", &error) && rig_add_channel(reply.rig, &rise, &error));
    scene_warn(reply.scene, "a warning");
    return reply;
}

static void release(SceneReply *reply) {
    scene_destroy(reply->scene);
    rig_destroy(reply->rig);
    image_list_release(&reply->images);
}

static Packet write_reply(void) {
    SceneReply reply = make_reply();
    Packet packet = {0};
    transfer_scene(&packet, &reply);
    release(&reply);
    packet.is_reading = true;
    return packet;
}

// The scene half way through its clip, or NULL if the packet is refused.
static Scene *read_and_pose(Packet packet) {
    SceneReply reply = {.scene = scene_create(), .rig = rig_create()};
    Error error;
    transfer_scene(&packet, &reply);
    if (!packet_finish(&packet, &error)) {
        release(&reply);
        return NULL;
    }
    assert_true(rig_install(reply.rig, reply.scene, NULL, &error));
    scene_pose(reply.scene, 0, 0.5, NULL);
    return reply.scene;
}

static void an_animated_scene_arrives_whole(void **state) {
    (void)state;
    Packet packet = write_reply();
    Scene *scene = read_and_pose(packet);
    assert_non_null(scene);
    assert_near(scene_bounds(scene).min.z, 2, 1e-6);
    assert_string_equal(scene->parts[0].name, "part");
    assert_string_equal(scene->animators[0].clips[0].name, "rise");
    assert_string_equal(scene->warnings[0], "a warning");
    scene_destroy(scene);
    packet_release(&packet);
}

static void an_answer_that_is_cut_short_is_refused(void **state) {
    (void)state;
    Packet packet = write_reply();
    while (packet.size-- > 0) assert_null(read_and_pose(packet));
    packet_release(&packet);
}

// Both ends make the same checks, and the writer's are the simpler to provoke.
static void every_index_is_checked(void **state) {
    (void)state;
    for (size_t fault = 0, count = 1; fault < count; fault++) {
        SceneReply reply = make_reply();
        Scene *scene = reply.scene;
        Rig *rig = reply.rig;
        uint32_t *indices[] = {&scene->meshes->material,
                               &scene->meshes->indices[2],
                               &scene->instances->mesh,
                               &scene->instances->part,
                               (uint32_t *)&scene->materials->maps[MAP_BASE].texture,
                               &rig->nodes->parent,
                               &rig->skins->joints->node,
                               &rig->bodies->instance,
                               &rig->bodies->node,
                               &rig->bodies->deformer.mesh,
                               &rig->bodies->deformer.skin,
                               &rig->bodies->deformer.deformation.influences[2].joint};
        count = COUNT_OF(indices);
        *indices[fault] = 3;
        Packet packet = {0};
        transfer_scene(&packet, &reply);
        assert_int_equal(packet.state, PACKET_DAMAGED);
        packet_release(&packet);
        release(&reply);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(an_animated_scene_arrives_whole),
                                       cmocka_unit_test(an_answer_that_is_cut_short_is_refused),
                                       cmocka_unit_test(every_index_is_checked)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
