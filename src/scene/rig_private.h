// What rig.c builds and rig_pose.c plays.
#pragma once

#include "scene/rig.h"

typedef struct {
    uint32_t parent;
    Affine local; // at rest
    Trs rest;
    bool moves; // in some clip, by itself or with an ancestor
    bool hidden_at_rest;

    // In the current pose.
    Trs posed;
    bool keyed;  // `posed` stands in for `local`
    bool hidden; // itself, and once it is posed also by an ancestor
    Affine world;
} RigNode;

typedef struct {
    RigJoint *joints;
    size_t joint_count;
    bool moves;

    // In the current pose. The matrices leave out `origin`, so floats suffice however far away the skin is.
    JointMatrix *matrices;
    Vec3 origin;
} RigSkin;

// An instance that follows a node.
typedef struct {
    uint32_t instance, node;
    Affine offset;
} RigAttachment;

// A mesh that deforms, with its instance.
typedef struct {
    RigDeformer deformer;
    uint32_t instance, node;
    size_t vertex_count;
    DeformPose pose;
} RigBody;

// One task's share of a body's vertices.
typedef struct {
    size_t body, begin, end;
    Bounds bounds;
} RigRun;

typedef struct {
    char *name;
    double seconds;
    size_t first_channel, channel_count;
} RigClip;

struct Rig {
    RigNode *nodes; // parents first
    size_t node_count, node_capacity;
    RigSkin *skins;
    size_t skin_count, skin_capacity;
    double *rest_weights, *weights;
    size_t weight_count, weight_capacity;
    uint32_t *camera_nodes; // for each of its cameras
    size_t camera_count, camera_capacity;
    RigAttachment *attachments;
    size_t attachment_count, attachment_capacity;
    RigBody *bodies;
    size_t body_count, body_capacity;
    RigRun *runs;
    size_t run_count, run_capacity;
    RigClip *clips;
    size_t clip_count, clip_capacity;
    RigChannel *channels;
    size_t channel_count, channel_capacity;
};

// `clip` is NULL for the pose at rest.
void rig_pose(Rig *rig, const RigClip *clip, double seconds, PoseTarget target);
