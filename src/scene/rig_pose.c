// A pose flows one way: channels, then nodes, then the instances and skins that hang on them, then vertices.
//
// A node's world transform is W = W(parent) T R S, from its translation, rotation and scale. Skinning is
// linear blending, as glTF defines it. A joint j has the inverse bind matrix B(j), which takes a vertex v
// from the mesh at rest into the joint's own coordinates, and W(j) carries it on from there:
//
//     v' = (sum over j of w(j) W(j) B(j)) v,   where the weights w(j) add up to 1
//
// W(j) may hold a survey's coordinates, which floats would round to decimetres. But since the weights add up
// to 1, a translation by any origin o can be taken out of the sum:
//
//     v' = o + (sum over j of w(j) (W(j) B(j) - o)) v
//
// With o at the skin's first joint, the matrices in the sum are as small as the model and fit floats, while o
// stays in doubles, as the instance's transform.
#include "scene/rig_private.h"

#include <string.h>

static void return_to_rest(Rig *rig, const RigClip *clip) {
    for (size_t i = 0; i < rig->node_count; i++) {
        RigNode *node = &rig->nodes[i];
        node->keyed = false;
        if (node->moves || !clip) node->hidden = node->hidden_at_rest;
    }
    if (rig->weight_count) memcpy(rig->weights, rig->rest_weights, rig->weight_count * sizeof *rig->weights);
}

static void apply_channel(Rig *rig, const RigChannel *channel, double seconds) {
    if (channel->property == RIG_WEIGHTS) {
        keyframes_sample(&channel->keys, seconds, false, rig->weights + channel->target);
        return;
    }
    RigNode *node = &rig->nodes[channel->target];
    double v[4];
    keyframes_sample(&channel->keys, seconds, channel->property == RIG_ROTATION, v);
    if (channel->property == RIG_VISIBILITY) {
        node->hidden = v[0] == 0;
        return;
    }
    if (!node->keyed) node->posed = node->rest;
    node->keyed = true;
    if (channel->property == RIG_TRANSLATION) node->posed.translation = (Vec3){v[0], v[1], v[2]};
    if (channel->property == RIG_ROTATION) node->posed.rotation = (Quaternion){v[0], v[1], v[2], v[3]};
    if (channel->property == RIG_SCALE) node->posed.scale = (Vec3){v[0], v[1], v[2]};
}

// fmod() keeps the sign of its argument, so a time before 0 is brought forward by one more repeat.
static void apply_clip(Rig *rig, const RigClip *clip, double seconds) {
    double moment = clip->seconds > 0 ? fmod(seconds, clip->seconds) : 0;
    if (moment < 0) moment += clip->seconds;
    // The end itself shows the last pose. Keys are floats, so a time as typed may be a rounding past it.
    if ((float)seconds == (float)clip->seconds) moment = clip->seconds;
    for (size_t i = 0; i < clip->channel_count; i++)
        apply_channel(rig, &rig->channels[clip->first_channel + i], moment);
}

static void pose_node(Rig *rig, RigNode *node) {
    Affine local = node->keyed ? trs_to_affine(&node->posed) : node->local;
    node->world = node->parent == RIG_NONE ? local : affine_multiply(&rig->nodes[node->parent].world, &local);
    node->hidden |= node->parent != RIG_NONE && rig->nodes[node->parent].hidden;
}

static JointMatrix relative_to(Vec3 origin, const Affine *world) {
    Affine back = affine_translation(vec3_scale(origin, -1));
    Affine relative = affine_multiply(&back, world);
    return joint_matrix(&relative);
}

static void pose_skin(const Rig *rig, RigSkin *skin) {
    skin->origin = affine_column(&rig->nodes[skin->joints[0].node].world, 3);
    for (size_t i = 0; i < skin->joint_count; i++) {
        Affine world =
            affine_multiply(&rig->nodes[skin->joints[i].node].world, &skin->joints[i].inverse_bind);
        skin->matrices[i] = relative_to(skin->origin, &world);
    }
}

// A skinned vertex's place comes from its joints alone. The body's own node matters only to the vertices that
// no joint has weight on.
static void place_body(const Rig *rig, RigBody *body, Instance *instance) {
    instance->transform = rig->nodes[body->node].world;
    instance->suspended = rig->nodes[body->node].hidden;
    body->pose.weights = rig->weights + body->deformer.first_weight;
    if (body->deformer.skin == RIG_NONE) return;
    const RigSkin *skin = &rig->skins[body->deformer.skin];
    body->pose.joints = skin->matrices;
    body->pose.unbound = relative_to(skin->origin, &instance->transform);
    instance->transform = affine_translation(skin->origin);
}

typedef struct {
    Rig *rig;
    Mesh *meshes;
} DeformJob;

static void deform_run(void *context, size_t index, int worker) {
    (void)worker;
    const DeformJob *job = context;
    RigRun *run = &job->rig->runs[index];
    const RigBody *body = &job->rig->bodies[run->body];
    run->bounds = deform_vertices(&body->deformer.deformation, &body->pose, &job->meshes[body->deformer.mesh],
                                  run->begin, run->end);
}

static void pose_bodies(Rig *rig, PoseTarget target) {
    for (size_t index = 0; index < rig->body_count; index++) {
        RigBody *body = &rig->bodies[index];
        place_body(rig, body, &target.instances[body->instance]);
        target.meshes[body->deformer.mesh].bounds = bounds_empty();
        target.meshes[body->deformer.mesh].revision++;
    }
    pool_run(target.pool, rig->run_count, deform_run, &(DeformJob){rig, target.meshes});
    for (size_t i = 0; i < rig->run_count; i++) {
        Mesh *mesh = &target.meshes[rig->bodies[rig->runs[i].body].deformer.mesh];
        mesh->bounds = bounds_union(mesh->bounds, rig->runs[i].bounds);
    }
}

void rig_pose(Rig *rig, const RigClip *clip, double seconds, PoseTarget target) {
    return_to_rest(rig, clip);
    if (clip) apply_clip(rig, clip, seconds);
    for (size_t i = 0; i < rig->node_count; i++)
        if (!clip || rig->nodes[i].moves) pose_node(rig, &rig->nodes[i]);
    for (size_t i = 0; i < rig->attachment_count; i++) {
        const RigAttachment *attachment = &rig->attachments[i];
        target.instances[attachment->instance].transform =
            affine_multiply(&rig->nodes[attachment->node].world, &attachment->offset);
        target.instances[attachment->instance].suspended = rig->nodes[attachment->node].hidden;
    }
    for (size_t i = 0; i < rig->skin_count; i++)
        if (!clip || rig->skins[i].moves) pose_skin(rig, &rig->skins[i]);
    for (size_t i = 0; i < rig->camera_count; i++)
        target.cameras[i].transform = rig->nodes[rig->camera_nodes[i]].world;
    if (rig->body_count) pose_bodies(rig, target);
}
