#include "viewer/models/preview.h"
#include "viewer/models/model.h"

void preview_init(Preview *preview) { preview->lock = lock_create(); }

void preview_release(Preview *preview) {
    model_destroy(preview->latest);
    lock_destroy(preview->lock);
}

static Model *exchange(Preview *preview, Model *model) {
    lock_take(preview->lock);
    Model *old = preview->latest;
    preview->latest = model;
    lock_give(preview->lock);
    return old;
}

static void show(void *context, Scene *scene) {
    Model *loading = context, *likeness = model_create_likeness(loading, scene);
    if (likeness) model_destroy(exchange(&loading->preview, likeness));
}

static bool tell_camera(void *context, Camera *camera) {
    Preview *preview = &((Model *)context)->preview;
    lock_take(preview->lock);
    bool has_camera = preview->has_camera;
    *camera = preview->camera;
    lock_give(preview->lock);
    return has_camera;
}

Onlooker preview_onlooker(Model *model) {
    return (Onlooker){model->preview.lock ? show : NULL, tell_camera, model};
}

Model *preview_take(Preview *preview) { return preview->lock ? exchange(preview, NULL) : NULL; }

void preview_set_camera(Preview *preview, const Camera *camera) {
    if (!preview->lock) return;
    lock_take(preview->lock);
    preview->camera = *camera;
    preview->has_camera = true;
    lock_give(preview->lock);
}
