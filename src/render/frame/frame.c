#include "render/frame/frame.h"

// The sun stands high, a little to one side. Its direction is given for the up axis z, and turned to fit.
static Vec3 sun_direction(Vec3 up) {
    Vec3 side = {up.z, up.x, up.y}, ahead = vec3_cross(up, side);
    return vec3_normalize(vec3_add_scaled(vec3_add_scaled(vec3_scale(up, 0.6), side, -0.7), ahead, 0.4));
}

static void set_section(Frame *frame, Section section) {
    double length = vec3_length(section.normal);
    frame->has_section = length > 0;
    if (!frame->has_section) return;
    const View *view = &frame->view;
    Vec3 normal = vec3_scale(section.normal, 1 / length);
    vec3_to_floats(affine_direction(&view->from_scene, normal), frame->section);
    // A face that lies in the plane is kept, whichever way its depth was rounded.
    double slack = 0.02 * view_pixel_size(view, view->focal_distance);
    frame->section[3] =
        (float)(vec3_dot(normal, affine_column(&view->to_scene, 3)) - section.offset / length - slack);
}

Frame frame_create(const Snapshot *snapshot, const FrameDef *def, const DrawList *draws, Picture picture) {
    Projection projection = def->look.projection;
    // Only the orthographic depth range has to hold all that has moved since it was prepared.
    Bounds bounds = projection == PROJECTION_ORTHOGRAPHIC && snapshot->animated
                        ? bounds_union(snapshot->bounds, snapshot_posed_bounds(snapshot))
                        : snapshot->bounds;
    Frame frame = {.def = def,
                   .snapshot = snapshot,
                   .draws = draws,
                   .view = view_create(&def->camera, projection, picture.width, picture.height, bounds),
                   .engine = projection == PROJECTION_ANGULAR ? ENGINE_RAY : def->look.engine,
                   .picture = picture};
    vec3_to_floats(affine_direction(&frame.view.from_scene, sun_direction(snapshot->up)), frame.sun);
    frame.per_focal_distance = (float)(1 / frame.view.focal_distance);
    set_section(&frame, def->section);
    return frame;
}

static Sampling choose_sampling(const Frame *frame) {
    unsigned contents = frame->draws->contents;
    if (!frame->def->anti_aliased || !(contents & HOLDS_EDGES)) return SAMPLING_CENTRE;
    // These edges are painted by the shader, so they are smooth only if every sample is shaded.
    bool painted_edges =
        frame->def->look.style == STYLE_EDGES || frame->has_section || contents & HOLDS_SQUARE_TEXELS;
    return frame->engine == ENGINE_RASTER && !frame->peels && !painted_edges ? SAMPLING_MULTI
                                                                             : SAMPLING_SUPER;
}

void frame_plan(Frame *frame) {
    unsigned contents = frame->draws->contents;
    // The rasterizer lists translucent triangles for every engine. But it cannot draw the angular projection,
    // and its lists hold neither strokes nor the caps of a section.
    frame->peels = contents & HOLDS_TRANSLUCENT_STROKES || (frame->has_section && contents & DRAW_BLENDED) ||
                   (frame->view.projection == PROJECTION_ANGULAR && contents & (DRAW_MASKED | DRAW_BLENDED));
    frame->engine_passes = frame->peels ? DRAW_ANY : DRAW_OPAQUE | DRAW_STROKES;
    frame->sampling = choose_sampling(frame);
    const Picture *picture = &frame->picture;
    frame->needs_ranks = picture->part_ids || !picture->pixels;
    frame->needs_hits = frame->needs_ranks || picture->depth || picture->normals;
}
