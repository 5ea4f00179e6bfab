#include "viewer/drawing/passes.h"

static bool same_vector(Vec3 a, Vec3 b) { return a.x == b.x && a.y == b.y && a.z == b.z; }

bool requests_share_view(const FrameRequest *a, const FrameRequest *b) {
    return camera_equals(&a->frame.camera, &b->frame.camera) &&
           same_vector(a->frame.section.normal, b->frame.section.normal) &&
           a->frame.section.offset == b->frame.section.offset && a->seconds == b->seconds &&
           a->width == b->width && a->height == b->height;
}

static bool same_look(const FrameDef *a, const FrameDef *b) {
    return a->look.engine == b->look.engine && a->look.projection == b->look.projection &&
           a->look.style == b->look.style && a->look.shading == b->look.shading &&
           a->auto_detail == b->auto_detail && a->anti_aliased == b->anti_aliased &&
           a->ambient_occlusion == b->ambient_occlusion && a->shadows == b->shadows;
}

bool requests_share_look(const FrameRequest *a, const FrameRequest *b) {
    return same_look(&a->frame, &b->frame) && a->grid == b->grid && a->axis == b->axis && a->clip == b->clip;
}
