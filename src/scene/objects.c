#include "scene/objects.h"

#include "base/memory.h"

enum { OBJECTS_PER_TASK = 256 };

typedef struct {
    const ObjectSet *set;
    Instance *instances;
} PoseJob;

void object_set_destroy(ObjectSet *set) {
    if (!set) return;
    for (size_t i = 0; i < set->group_count; i++) free(set->groups[i].members);
    for (size_t i = 0; i < set->object_count; i++) {
        free(set->objects[i].name);
        free(set->objects[i].poses);
        free(set->objects[i].motion.path.legs);
    }
    free(set->groups);
    free(set->objects);
    scene_destroy(set->originals);
    free(set);
}

static void destroy(void *state) { object_set_destroy(state); }

static bool is_driven(const Object *object) { return object->drive_speed > 0; }

static bool is_animated(const ObjectSet *set, const Object *object) {
    return motion_moves(&object->motion) || object->pose_count > 1 || is_driven(object) ||
           set->originals->animator_count > 0;
}

static size_t current_pose(const Object *object, double seconds) {
    if (object->pose_count == 1) return 0;
    double steps = floor((object->taken_over ? object->walked_seconds : seconds) / object->pose_seconds);
    double count = (double)object->pose_count, pose = fmod(steps, count);
    return isfinite(pose) ? (size_t)(pose < 0 ? pose + count : pose) : 0;
}

static Placement current_placement(const Object *object, double seconds) {
    return object->taken_over ? object->placement : motion_apply(&object->motion, object->placement, seconds);
}

static void place_object(const ObjectSet *set, const Object *object, Instance *instances) {
    Placement placement = current_placement(object, set->seconds);
    Affine first = placement_transform(&placement);
    size_t shown = current_pose(object, set->seconds);
    size_t copies = repeat_count(&object->repeat), per_copy = 0;
    for (size_t pose = 0; pose < object->pose_count; pose++)
        per_copy += set->groups[object->poses[pose]].count;

    // Each copy has the members of every pose in turn. A member's place in its group is the same in all
    // copies.
    Instance *in_first_copy = instances + object->first_instance;
    for (size_t pose = 0; pose < object->pose_count; pose++) {
        const Group *group = &set->groups[object->poses[pose]];
        for (size_t i = 0; i < group->count; i++, in_first_copy++) {
            const Instance *original = &set->originals->instances[group->members[i].original];
            Affine in_group = affine_multiply(&group->members[i].transform, &original->transform);
            for (size_t copy = 0; copy < copies; copy++) {
                Affine transform = repeat_transform(&object->repeat, copy, &first);
                Instance *instance = in_first_copy + copy * per_copy;
                instance->transform = affine_multiply(&transform, &in_group);
                instance->suspended = pose != shown || original->suspended;
            }
        }
    }
}

static void place_objects(void *context, size_t begin, size_t end, int worker) {
    (void)worker;
    const PoseJob *job = context;
    for (const Object *object = job->set->objects + begin; object < job->set->objects + end; object++)
        if (is_animated(job->set, object)) place_object(job->set, object, job->instances);
}

static void pose(void *state, PoseTarget target, size_t clip, double seconds) {
    ObjectSet *set = state;
    set->seconds = seconds;
    set->originals->meshes = target.meshes; // on loan, for the models that deform
    scene_pose(set->originals, clip, seconds, target.pool);
    set->originals->meshes = NULL;
    PoseJob job = {set, target.instances};
    pool_run_ranges(target.pool, set->object_count, OBJECTS_PER_TASK, place_objects, &job);
}

static void steer(void *state, Steering steering) {
    ObjectSet *set = state;
    double effort = fmax(fabs(steering.forward), fabs(steering.turn));
    if (effort == 0) return;
    for (Object *object = set->objects; object < set->objects + set->object_count; object++) {
        if (!is_driven(object)) continue;
        if (!object->taken_over) object->walked_seconds = set->seconds;
        object->placement = placement_driven(current_placement(object, set->seconds),
                                             steering.forward * object->drive_speed * steering.seconds,
                                             steering.turn * object->turn_speed * steering.seconds);
        object->taken_over = true;
        object->walked_seconds += effort * steering.seconds;
    }
}

// The meshes, materials and textures stay in the scene.
static bool set_originals_aside(ObjectSet *set, Scene *scene, Error *error) {
    set->originals = scene_create();
    if (!set->originals) return error_out_of_memory(error);
    Scene *aside = set->originals;
    aside->instances = scene->instances;
    aside->instance_count = scene->instance_count;
    aside->parts = scene->parts;
    aside->part_count = scene->part_count;
    aside->animators = scene->animators;
    aside->animator_count = scene->animator_count;
    scene->instances = NULL;
    scene->parts = NULL;
    scene->animators = NULL;
    scene->instance_count = scene->part_count = scene->animator_count = 0;
    scene->instance_capacity = scene->part_capacity = scene->animator_capacity = 0;
    return true;
}

static bool check_instance_count(const ObjectSet *set, Error *error) {
    double total = 0;
    for (size_t i = 0; i < set->object_count; i++) {
        const Object *object = &set->objects[i];
        for (size_t pose = 0; pose < object->pose_count; pose++)
            total += (double)repeat_count(&object->repeat) * (double)set->groups[object->poses[pose]].count;
        if (total > SCENE_MAX_INSTANCES)
            return error_set(error, "objects[%zu]: more than %d placed meshes", i, SCENE_MAX_INSTANCES);
    }
    return true;
}

static bool add_object(const ObjectSet *set, Object *object, Scene *scene, Error *error) {
    object->first_instance = scene->instance_count;
    for (size_t copy = repeat_count(&object->repeat); copy > 0; copy--) {
        Instance instance = {.part = (uint32_t)scene->part_count};
        if (!scene_add_part(scene, object->name, error)) return false;
        for (size_t pose = 0; pose < object->pose_count; pose++) {
            const Group *group = &set->groups[object->poses[pose]];
            for (size_t i = 0; i < group->count; i++) {
                instance.mesh = set->originals->instances[group->members[i].original].mesh;
                if (!scene_add_instance(scene, &instance, error)) return false;
            }
        }
    }
    place_object(set, object, scene->instances);
    return true;
}

bool object_set_place(ObjectSet *set, Scene *scene, Error *error) {
    Animator animator = {.state = set, .destroy = destroy};
    bool staged = check_instance_count(set, error) && set_originals_aside(set, scene, error);
    for (size_t i = 0; staged && i < set->object_count; i++) {
        staged = add_object(set, &set->objects[i], scene, error);
        if (is_animated(set, &set->objects[i])) animator.pose = pose;
        if (is_driven(&set->objects[i])) animator.steer = steer;
    }
    if (staged && animator.pose) return scene_add_motion(scene, &animator, "scene", 0, error);
    object_set_destroy(set);
    return staged;
}
