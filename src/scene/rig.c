// Building a rig. Every node, skin and mesh is posed once at rest; then what no clip can move is dropped, so
// that a frame pays only for the rest. rig_pose.c has the mathematics.
#include "base/memory.h"
#include "scene/rig_private.h"

#include <assert.h>
#include <string.h>

// Morphing writes a run's positions and normals, and skinning reads them straight back. At 24 bytes a vertex
// that is 96 KiB, which stays in a core's second-level cache, and is still work enough to repay a task.
enum { VERTICES_PER_RUN = 4096 };

Rig *rig_create(void) { return calloc(1, sizeof(Rig)); }

void rig_destroy(Rig *rig) {
    if (!rig) return;
    for (size_t i = 0; i < rig->skin_count; i++) {
        free(rig->skins[i].joints);
        free(rig->skins[i].matrices);
    }
    for (size_t i = 0; i < rig->body_count; i++) deformation_release(&rig->bodies[i].deformer.deformation);
    for (size_t i = 0; i < rig->clip_count; i++) free(rig->clips[i].name);
    for (size_t i = 0; i < rig->channel_count; i++) keyframes_release(&rig->channels[i].keys);
    free(rig->nodes);
    free(rig->skins);
    free(rig->rest_weights);
    free(rig->weights);
    free(rig->attachments);
    free(rig->camera_nodes);
    free(rig->bodies);
    free(rig->runs);
    free(rig->clips);
    free(rig->channels);
    free(rig);
}

bool rig_add_node(Rig *rig, uint32_t parent, const Affine *local, const Trs *parts, Error *error) {
    assert(parent == RIG_NONE || parent < rig->node_count);
    if (!ARRAY_RESERVE(rig->nodes, rig->node_capacity, rig->node_count + 1))
        return error_out_of_memory(error);
    rig->nodes[rig->node_count++] =
        (RigNode){.parent = parent, .local = *local, .rest = parts ? *parts : trs_from_affine(local)};
    return true;
}

void rig_hide_node(Rig *rig, uint32_t node) {
    assert(node < rig->node_count);
    rig->nodes[node].hidden_at_rest = true;
}

bool rig_add_skin(Rig *rig, const RigJoint *joints, size_t count, Error *error) {
    assert(count > 0);
    for (size_t i = 0; i < count; i++) assert(joints[i].node < rig->node_count);
    if (!ARRAY_RESERVE(rig->skins, rig->skin_capacity, rig->skin_count + 1))
        return error_out_of_memory(error);
    RigSkin *skin = &rig->skins[rig->skin_count++];
    *skin = (RigSkin){.joints = memory_copy(joints, count, sizeof *joints),
                      .joint_count = count,
                      .matrices = memory_array(count, sizeof(JointMatrix))};
    return (skin->joints && skin->matrices) || error_out_of_memory(error);
}

double *rig_add_weights(Rig *rig, size_t count, size_t *first_weight, Error *error) {
    // One spare, so that there is an array to return even for no weights.
    if (!ARRAY_RESERVE(rig->rest_weights, rig->weight_capacity, rig->weight_count + count + 1)) {
        error_out_of_memory(error);
        return NULL;
    }
    *first_weight = rig->weight_count;
    rig->weight_count += count;
    return memset(rig->rest_weights + *first_weight, 0, count * sizeof *rig->rest_weights);
}

bool rig_attach(Rig *rig, Scene *scene, uint32_t node, const Instance *instance, Error *error) {
    assert(node < rig->node_count);
    if (!scene_add_instance(scene, instance, error)) return false;
    if (!ARRAY_RESERVE(rig->attachments, rig->attachment_capacity, rig->attachment_count + 1))
        return error_out_of_memory(error);
    rig->attachments[rig->attachment_count++] =
        (RigAttachment){(uint32_t)scene->instance_count - 1, node, instance->transform};
    return true;
}

bool rig_attach_deformed(Rig *rig, Scene *scene, uint32_t node, uint32_t part, RigDeformer *deformer,
                         Error *error) {
    assert(node < rig->node_count && deformer->mesh < scene->mesh_count);
    assert(deformer->first_weight + deformer->deformation.target_count <= rig->weight_count);
    if (!ARRAY_RESERVE(rig->bodies, rig->body_capacity, rig->body_count + 1)) {
        deformation_release(&deformer->deformation);
        return error_out_of_memory(error);
    }
    const Mesh *mesh = &scene->meshes[deformer->mesh];
    RigBody *body = &rig->bodies[rig->body_count++];
    *body = (RigBody){.deformer = *deformer,
                      .instance = (uint32_t)scene->instance_count,
                      .node = node,
                      .vertex_count = mesh->vertex_count};
    deformer->deformation = (Deformation){0};

    Deformation *kept = &body->deformer.deformation;
    kept->rest_positions = memory_copy(mesh->positions, mesh->vertex_count, sizeof(float[3]));
    if (mesh->normals) kept->rest_normals = memory_copy(mesh->normals, mesh->vertex_count, sizeof(float[3]));
    if (!kept->rest_positions || (mesh->normals && !kept->rest_normals)) return error_out_of_memory(error);
    return scene_add_instance(scene, &(Instance){.mesh = deformer->mesh, .part = part}, error);
}

bool rig_attach_camera(Rig *rig, Scene *scene, uint32_t node, SceneCamera camera, Error *error) {
    assert(node < rig->node_count && rig->camera_count == scene->camera_count);
    if (!ARRAY_RESERVE(rig->camera_nodes, rig->camera_capacity, rig->camera_count + 1))
        return error_out_of_memory(error);
    if (!scene_reserve(scene, (SceneCounts){.cameras = 1}, error)) return false;
    rig->camera_nodes[rig->camera_count++] = node;
    scene->cameras[scene->camera_count++] = camera;
    return true;
}

bool rig_add_clip(Rig *rig, const char *name, Error *error) {
    if (!ARRAY_RESERVE(rig->clips, rig->clip_capacity, rig->clip_count + 1))
        return error_out_of_memory(error);
    RigClip *clip = &rig->clips[rig->clip_count++];
    *clip = (RigClip){.name = strdup(name ? name : ""), .first_channel = rig->channel_count};
    return clip->name || error_out_of_memory(error);
}

bool rig_add_channel(Rig *rig, RigChannel *channel, Error *error) {
    assert(rig->clip_count > 0 && channel->keys.count > 0);
    assert(channel->property == RIG_WEIGHTS ? channel->target + channel->keys.width <= rig->weight_count
                                            : channel->target < rig->node_count);
    if (!ARRAY_RESERVE(rig->channels, rig->channel_capacity, rig->channel_count + 1)) {
        keyframes_release(&channel->keys);
        return error_out_of_memory(error);
    }
    RigClip *clip = &rig->clips[rig->clip_count - 1];
    double end = channel->keys.times[channel->keys.count - 1];
    if (isfinite(end) && end > clip->seconds) clip->seconds = end;
    clip->channel_count++;
    rig->channels[rig->channel_count++] = *channel;
    channel->keys = (Keyframes){0};
    return true;
}

// Runs are the tasks of a pose, so that one large body and a crowd of small ones both keep every core busy.
static bool cut_into_runs(Rig *rig) {
    rig->run_count = 0;
    for (size_t body = 0; body < rig->body_count; body++) {
        size_t count = rig->bodies[body].vertex_count;
        for (size_t begin = 0; begin < count; begin += VERTICES_PER_RUN) {
            if (!ARRAY_RESERVE(rig->runs, rig->run_capacity, rig->run_count + 1)) return false;
            size_t end = count - begin > VERTICES_PER_RUN ? begin + VERTICES_PER_RUN : count;
            rig->runs[rig->run_count++] = (RigRun){.body = body, .begin = begin, .end = end};
        }
    }
    return true;
}

// A node moves if a channel of any clip drives it or its parent moves, and a skin if any of its joints does.
// Parents come before their children, so one pass in order carries that down the whole tree.
static void mark_what_moves(Rig *rig, bool *weight_moves) {
    for (size_t i = 0; i < rig->channel_count; i++) {
        const RigChannel *channel = &rig->channels[i];
        if (channel->property == RIG_WEIGHTS)
            memset(weight_moves + channel->target, true, channel->keys.width);
        else
            rig->nodes[channel->target].moves = true;
    }
    for (size_t i = 0; i < rig->node_count; i++)
        if (rig->nodes[i].parent != RIG_NONE) rig->nodes[i].moves |= rig->nodes[rig->nodes[i].parent].moves;
    for (size_t i = 0; i < rig->skin_count; i++)
        for (size_t joint = 0; joint < rig->skins[i].joint_count; joint++)
            rig->skins[i].moves |= rig->nodes[rig->skins[i].joints[joint].node].moves;
}

static bool body_moves(const Rig *rig, const RigBody *body, const bool *weight_moves) {
    const RigDeformer *deformer = &body->deformer;
    return rig->nodes[body->node].moves || (deformer->skin != RIG_NONE && rig->skins[deformer->skin].moves) ||
           memchr(weight_moves + deformer->first_weight, true, deformer->deformation.target_count);
}

// A body that no clip moves keeps its pose at rest and becomes a static mesh, which can have detail levels
// and normal cones, and is never refitted.
static bool keep_only_what_moves(Rig *rig, Scene *scene) {
    bool *weight_moves = memory_zeroed(rig->weight_count, sizeof(bool));
    if (!weight_moves) return false;
    mark_what_moves(rig, weight_moves);
    size_t attachments = 0, bodies = 0;
    for (size_t i = 0; i < rig->attachment_count; i++)
        if (rig->nodes[rig->attachments[i].node].moves) rig->attachments[attachments++] = rig->attachments[i];
    for (size_t i = 0; i < rig->body_count; i++) {
        RigBody *body = &rig->bodies[i];
        bool moves = body_moves(rig, body, weight_moves);
        scene->meshes[body->deformer.mesh].deforms = moves;
        if (moves)
            rig->bodies[bodies++] = *body;
        else
            deformation_release(&body->deformer.deformation);
    }
    rig->attachment_count = attachments;
    rig->body_count = bodies;
    free(weight_moves);
    return cut_into_runs(rig);
}

static void animator_pose(void *state, PoseTarget target, size_t clip, double seconds) {
    Rig *rig = state;
    assert(clip < rig->clip_count);
    rig_pose(rig, &rig->clips[clip], seconds, target);
}

static void animator_visit_peaks(const void *state, size_t clip, PeakVisitor *visit, void *context) {
    const Rig *rig = state;
    const RigChannel *channels = rig->channels + rig->clips[clip].first_channel;
    for (size_t i = 0; i < rig->clips[clip].channel_count; i++) {
        const Keyframes *keys = &channels[i].keys;
        for (size_t component = 0; component < keys->width && keys->count > 2; component++)
            for (int sign = -1; sign <= 1; sign += 2) {
                KeyPeak peak = keyframes_peak(keys, component, sign);
                if (peak.range > 0) visit(context, peak);
            }
    }
}

static void animator_destroy(void *state) { rig_destroy(state); }

// The scene owns the rig from here on, and the clips' names pass to it.
static bool add_animator(Rig *rig, Clip *clips, Scene *scene, Error *error) {
    for (size_t i = 0; i < rig->clip_count; i++) {
        clips[i] = (Clip){.name = rig->clips[i].name, .seconds = rig->clips[i].seconds};
        rig->clips[i].name = NULL;
    }
    Animator animator = {.state = rig,
                         .pose = animator_pose,
                         .visit_peaks = animator_visit_peaks,
                         .destroy = animator_destroy,
                         .clips = clips,
                         .clip_count = rig->clip_count};
    return scene_add_animator(scene, &animator, error);
}

bool rig_install(Rig *rig, Scene *scene, Pool *pool, Error *error) {
    rig->weights = memory_array(rig->weight_count, sizeof *rig->weights);
    bool ok = rig->weights && cut_into_runs(rig);
    if (ok) rig_pose(rig, NULL, 0, (PoseTarget){scene->instances, scene->meshes, pool, scene->cameras});
    if (ok && rig->clip_count > 0) {
        Clip *clips = keep_only_what_moves(rig, scene) ? memory_array(rig->clip_count, sizeof *clips) : NULL;
        if (clips) return add_animator(rig, clips, scene, error);
        ok = false;
    }
    rig_destroy(rig);
    return ok || error_out_of_memory(error);
}
