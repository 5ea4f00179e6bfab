#include "viewer/models/poser.h"

#include "base/memory.h"

#include <string.h>

bool poser_init(Poser *poser, PreparedScene *prepared, Error *error) {
    const Scene *scene = prepared->scene;
    poser->prepared = prepared;
    poser->scene_lock = lock_create();
    poser->edit_lock = lock_create();
    poser->states = memory_array(scene->part_count, sizeof *poser->states);
    if (!poser->scene_lock || !poser->edit_lock || !poser->states) return error_out_of_memory(error);
    for (size_t i = 0; i < scene->part_count; i++) {
        const Part *part = &scene->parts[i];
        poser->states[i] =
            (uint8_t)((part->hidden ? PART_HIDDEN : 0) | (part->is_see_through ? PART_SEE_THROUGH : 0));
        poser->hidden_count += part->hidden;
    }
    return true;
}

void poser_release(Poser *poser) {
    lock_destroy(poser->scene_lock);
    lock_destroy(poser->edit_lock);
    free(poser->states);
    for (size_t i = 0; i < poser->undo_count; i++) free(poser->undos[i]);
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

void poser_begin_edit(Poser *poser, bool may_be_undone) {
    uint8_t *copy = may_be_undone ? memory_copy(poser->states, part_count(poser), 1) : NULL;
    if (copy && poser->undo_count == POSER_MAX_UNDOS) {
        free(poser->undos[0]);
        memmove(poser->undos, poser->undos + 1, --poser->undo_count * sizeof *poser->undos);
    }
    if (copy) poser->undos[poser->undo_count++] = copy;
    lock_take(poser->edit_lock);
}

void poser_end_edit(Poser *poser) {
    poser->hidden_count = poser->selected_count = 0;
    for (size_t i = 0; i < part_count(poser); i++) {
        poser->hidden_count += (poser->states[i] & PART_HIDDEN) != 0;
        poser->selected_count += (poser->states[i] & PART_SELECTED) != 0;
    }
    poser->parts_changed = true;
    poser->edits++;
    lock_give(poser->edit_lock);
}

bool poser_undo(Poser *poser) {
    if (poser->undo_count == 0) return false;
    uint8_t *old = poser->undos[--poser->undo_count];
    poser_begin_edit(poser, false);
    for (size_t i = 0; i < part_count(poser); i++)
        poser->states[i] = (uint8_t)((old[i] & ~PART_SELECTED) | (poser->states[i] & PART_SELECTED));
    poser_end_edit(poser);
    free(old);
    return true;
}

void poser_hide_like(Poser *poser, const Poser *old) {
    if (old->edits == 0 || part_count(poser) != part_count(old)) return;
    const Part *parts = poser->prepared->scene->parts, *old_parts = old->prepared->scene->parts;
    poser_begin_edit(poser, false);
    for (size_t i = 0; i < part_count(poser); i++)
        if (strcmp(parts[i].name, old_parts[i].name) == 0) poser->states[i] = old->states[i];
    poser_end_edit(poser);
}

static void apply_states(Poser *poser) {
    Scene *scene = poser->prepared->scene;
    for (size_t i = 0; i < scene->part_count; i++) {
        scene->parts[i].hidden = poser->states[i] & PART_HIDDEN;
        scene->parts[i].is_see_through = poser->states[i] & PART_SEE_THROUGH;
        scene->parts[i].is_selected = poser->states[i] & PART_SELECTED;
    }
    scene->revision++;
    poser->parts_changed = false;
}

static void take_scene(Poser *poser) {
    lock_take(poser->scene_lock);
    Scene *scene = poser->prepared->scene;
    lock_take(poser->edit_lock);
    for (size_t i = 0; i < poser->step_count; i++) scene_steer(scene, poser->steps[i]);
    poser->step_count = 0;
    if (poser->parts_changed) apply_states(poser);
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

Camera poser_selection_view(Poser *poser, const FrameRequest *request, Pool *pool) {
    take_scene(poser);
    Scene *scene = poser->prepared->scene;
    bool has_selection = false;
    for (size_t i = 0; i < scene->part_count; i++) has_selection |= scene->parts[i].is_selected;
    for (size_t i = 0; has_selection && i < scene->part_count; i++)
        scene->parts[i].hidden = !scene->parts[i].is_selected;
    Camera camera = frame_request_refit(request, poser->prepared, pool);
    lock_take(poser->edit_lock);
    poser->parts_changed |= has_selection;
    lock_give(poser->edit_lock);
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
