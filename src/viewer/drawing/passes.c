#include "viewer/drawing/passes.h"

static bool same_vector(Vec3 a, Vec3 b) { return a.x == b.x && a.y == b.y && a.z == b.z; }

bool requests_share_view(const FrameRequest *a, const FrameRequest *b) {
    return camera_equals(&a->frame.camera, &b->frame.camera) &&
           same_vector(a->frame.section.normal, b->frame.section.normal) &&
           a->frame.section.offset == b->frame.section.offset &&
           a->frame.clipping.thickness == b->frame.clipping.thickness && a->seconds == b->seconds &&
           a->width == b->width && a->height == b->height;
}

static bool same_values(const FrameDef *a, const FrameDef *b) {
    const Colouring *first = &a->colouring.scale, *second = &b->colouring.scale;
    return strcmp(a->colouring.name, b->colouring.name) == 0 && first->component == second->component &&
           first->ramp == second->ramp && first->low == second->low && first->high == second->high &&
           filters_equal(&a->filters, &b->filters);
}

static bool same_look(const FrameDef *a, const FrameDef *b) {
    return same_values(a, b) && same_vector(a->clipping.box.min, b->clipping.box.min) &&
           same_vector(a->clipping.box.max, b->clipping.box.max) && same_vector(a->sun, b->sun) &&
           a->point_size == b->point_size && a->point_scale == b->point_scale &&
           a->look.engine == b->look.engine && a->look.projection == b->look.projection &&
           a->look.style == b->look.style && a->look.shading == b->look.shading &&
           a->auto_detail == b->auto_detail && a->anti_aliased == b->anti_aliased &&
           a->ambient_occlusion == b->ambient_occlusion && a->shadows == b->shadows &&
           a->outlines == b->outlines && a->channel == b->channel &&
           a->shows_selection == b->shows_selection && a->clearness == b->clearness &&
           a->overhang_angle == b->overhang_angle;
}

bool requests_share_look(const FrameRequest *a, const FrameRequest *b) {
    return same_look(&a->frame, &b->frame) && a->scenery.hdri_ambient == b->scenery.hdri_ambient &&
           a->scenery.hdri_skybox == b->scenery.hdri_skybox &&
           a->scenery.ground_shadow == b->scenery.ground_shadow && a->grid == b->grid && a->axis == b->axis &&
           a->contours == b->contours && a->clip == b->clip;
}
