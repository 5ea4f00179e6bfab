// The objects of a scene file, which place shared groups of meshes, and the animator that moves them.
#pragma once

#include "scene/motion.h"
#include "scene/scene.h"

// One mesh of a group.
typedef struct {
    Affine transform; // applied after the original's own, which an animated model keeps changing
    uint32_t original;
} GroupMember;

typedef struct {
    GroupMember *members;
    size_t count, capacity;
} Group;

typedef struct {
    char *name;
    Placement placement;
    Repeat repeat;
    Motion motion;
    uint32_t *poses; // indices of the groups that it shows in turn
    size_t pose_count;
    double pose_seconds;
    double drive_speed, turn_speed; // units and degrees a second; zero unless it is driven

    size_t first_instance;
    bool taken_over;       // by the player: `placement` is now where it is, and `motion` is ignored
    double walked_seconds; // the clock of its poses from then on
} Object;

// It owns all that it points to.
typedef struct {
    Group *groups;
    size_t group_count;
    Object *objects;
    size_t object_count;

    // Set by object_set_place().
    Scene *originals; // only instances, and the animators that move them
    double seconds;   // of the last pose
} ObjectSet;

void object_set_destroy(ObjectSet *set);

// On entry the scene's instances are the originals that members refer to. They give way to an instance for
// each member of each pose of each object, and a part for each object. Takes over the object set, even on
// failure.
bool object_set_place(ObjectSet *set, Scene *scene, Error *error);
