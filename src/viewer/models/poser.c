#include "viewer/models/poser.h"

#include "base/memory.h"

#include <string.h>

bool poser_init(Poser *poser, PreparedScene *prepared, Error *error) {
    const Scene *scene = prepared->scene;
    poser->prepared = prepared;
    poser->scene_lock = lock_create();
    poser->edit_lock = lock_create();
    poser->hidden = memory_array(scene->part_count, sizeof *poser->hidden);
    if (!poser->scene_lock || !poser->edit_lock || !poser->hidden) return error_out_of_memory(error);
    for (size_t i = 0; i < scene->part_count; i++) {
        poser->hidden[i] = scene->parts[i].hidden;
        poser->hidden_count += poser->hidden[i];
    }
    return true;
}

void poser_release(Poser *poser) {
    lock_destroy(poser->scene_lock);
    lock_destroy(poser->edit_lock);
    free(poser->hidden);
}

// One step that goes as far, and turns as much, as both.
static Steering joined_steps(Steering a, Steering b) {
    double seconds = a.seconds + b.seconds, share = b.seconds / seconds;
    return (Steering){a.forward + (b.forward - a.forward) * share, a.turn + (b.turn - a.turn) * share,
                      seconds};
}

void poser_steer(Poser *poser, Steering steering) {
    if (steering.seconds <= 0) return;
    lock_take(poser->edit_lock);
    if (poser->step_count == POSER_MAX_STEPS)
        steering = joined_steps(poser->steps[--poser->step_count], steering);
    poser->steps[poser->step_count++] = steering;
    poser->edits++;
    lock_give(poser->edit_lock);
}

static size_t part_count(const Poser *poser) { return poser->prepared->scene->part_count; }

static void finish_hiding(Poser *poser) {
    poser->hidden_count = 0;
    for (size_t i = 0; i < part_count(poser); i++) poser->hidden_count += poser->hidden[i];
    poser->parts_changed = true;
    poser->edits++;
    lock_give(poser->edit_lock);
}

void poser_hide(Poser *poser, size_t part, bool others) {
    lock_take(poser->edit_lock);
    for (size_t i = 0; i < part_count(poser); i++) poser->hidden[i] |= (i == part) != others;
    finish_hiding(poser);
}

void poser_show_all(Poser *poser) {
    if (poser->hidden_count == 0) return;
    lock_take(poser->edit_lock);
    memset(poser->hidden, 0, part_count(poser) * sizeof *poser->hidden);
    finish_hiding(poser);
}

void poser_hide_like(Poser *poser, const Poser *old) {
    if (old->hidden_count == 0 || part_count(poser) != part_count(old)) return;
    const Part *parts = poser->prepared->scene->parts, *old_parts = old->prepared->scene->parts;
    lock_take(poser->edit_lock);
    for (size_t i = 0; i < part_count(poser); i++)
        poser->hidden[i] = old->hidden[i] && strcmp(parts[i].name, old_parts[i].name) == 0;
    finish_hiding(poser);
}

static void take_scene(Poser *poser) {
    lock_take(poser->scene_lock);
    Scene *scene = poser->prepared->scene;
    lock_take(poser->edit_lock);
    for (size_t i = 0; i < poser->step_count; i++) scene_steer(scene, poser->steps[i]);
    poser->step_count = 0;
    if (poser->parts_changed) {
        for (size_t i = 0; i < scene->part_count; i++) scene->parts[i].hidden = poser->hidden[i];
        scene->revision++;
        poser->parts_changed = false;
    }
    lock_give(poser->edit_lock);
}

const Snapshot *poser_snapshot(Poser *poser, Viewport *viewport, const FrameRequest *request, Error *error) {
    take_scene(poser);
    const Snapshot *snapshot = viewport_pose(viewport, poser->prepared, request, error);
    lock_give(poser->scene_lock);
    return snapshot;
}

Camera poser_named_view(Poser *poser, const FrameRequest *request, NamedView view, Pool *pool) {
    take_scene(poser);
    Camera camera = frame_request_named_view(request, view, poser->prepared, pool);
    lock_give(poser->scene_lock);
    return camera;
}

Camera poser_first_view(Poser *poser, const FrameRequest *request, Settings settings, size_t clip,
                        Pool *pool) {
    settings.resolution[0] = request->width;
    settings.resolution[1] = request->height;
    settings.animation_index = (int)clip;
    take_scene(poser);
    Camera camera = frame_request_from_settings(&settings, poser->prepared, pool).frame.camera;
    lock_give(poser->scene_lock);
    return camera;
}
