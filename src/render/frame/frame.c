#include "render/frame/frame.h"

#include "scene/framing.h"

const char *const channel_names[CHANNEL_COUNT] = {"none",   "base-color", "metallic", "roughness",
                                                  "normal", "occlusion",  "emissive", "opacity"};

// The sun stands high, a little to one side. Its direction is given for the up axis z, and turned to fit.
static Vec3 sun_direction(Vec3 up) {
    Vec3 side = {up.z, up.x, up.y}, ahead = vec3_cross(up, side);
    return vec3_normalize(vec3_add_scaled(vec3_add_scaled(vec3_scale(up, 0.6), side, -0.7), ahead, 0.4));
}

int frame_def_cuts(const FrameDef *def, Section cuts[MAX_CUTS]) {
    int count = 0;
    double length = vec3_length(def->section.normal);
    if (length > 0)
        cuts[count++] = (Section){vec3_scale(def->section.normal, 1 / length), def->section.offset / length};
    if (length > 0 && def->clipping.thickness > 0)
        cuts[count++] = (Section){vec3_scale(cuts[0].normal, -1), def->clipping.thickness - cuts[0].offset};
    for (int side = 0; side < 6 && clipping_has_box(&def->clipping); side++) {
        Vec3 normal = vec3_axis(side / 2, side % 2 ? 1 : -1);
        cuts[count++] =
            (Section){normal, vec3_dot(normal, side % 2 ? def->clipping.box.max : def->clipping.box.min)};
    }
    return count;
}

View frame_def_view(const FrameDef *def, int width, int height, Bounds bounds) {
    View view = view_create(&def->camera, def->look.projection, width, height, bounds);
    for (int i = 0; i < 2; i++) view.centre[i] += def->lens.shift[i];
    // Pixels stay square, and the scene is squeezed instead.
    for (int i = 0; i < 4; i++) view.from_scene.m[0][i] /= 1 + def->lens.narrowing;
    for (int i = 0; i < 3; i++) view.to_scene.m[i][0] *= 1 + def->lens.narrowing;
    return view;
}

static void set_cuts(Frame *frame) {
    const View *view = &frame->view;
    frame->cut_count = frame_def_cuts(frame->def, frame->cuts);
    frame->has_section = frame->cut_count > 0;
    // A face that lies in a plane is kept, whichever way its depth was rounded.
    double slack = 0.02 * view_pixel_size(view, view->focal_distance);
    for (int i = 0; i < frame->cut_count; i++) {
        Section cut = frame->cuts[i];
        vec3_to_floats(section_before(cut, &view->to_scene).normal, frame->cuts_in_view[i]);
        frame->cuts_in_view[i][3] =
            (float)(vec3_dot(cut.normal, affine_column(&view->to_scene, 3)) - cut.offset - slack);
    }
}

// The middle of a panorama is what the front view looks at.
static void place_surroundings(Frame *frame) {
    const Surroundings *around = &frame->def->surroundings;
    const View *view = &frame->view;
    frame->has_backdrop = around->backdrop || around->shadow;
    frame->background = frame->has_backdrop ? (Colour){0} : frame->def->look.background;
    if (!frame->has_backdrop && !around->light) return;
    Camera front = framing_aim((Bounds){{-1, -1, -1}, {1, 1, 1}}, frame->snapshot->up, VIEW_FRONT);
    CameraAxes axes = camera_axes(&front);
    Affine to_scene = affine_from_columns(axes.right, vec3_scale(axes.up, -1), axes.forward, (Vec3){0, 0, 0});
    Affine to_ground =
        around->shadow ? affine_multiply(&around->shadow->from_scene, &view->to_scene) : affine_identity();
    for (int i = 0; i < 3; i++) {
        for (int k = 0; k < 3; k++)
            frame->to_environment[i][k] =
                (float)vec3_dot(affine_column(&to_scene, i), affine_column(&view->to_scene, k));
        vec3_to_floats(affine_row(&to_ground, i), frame->to_ground[i]);
    }
    vec3_to_floats(affine_column(&to_ground, 3), frame->eye_over_ground);
    if (around->light && frame->def->look.shading != SHADING_SUN)
        vec3_to_floats(affine_direction(&view->from_scene, affine_direction(&to_scene, around->light->sun)),
                       frame->sun);
    if (!around->backdrop) return;
    const Texture *sky = &around->backdrop->sky;
    double pixels_per_radian =
        view->scale * (view->projection == PROJECTION_ORTHOGRAPHIC ? view->focal_distance : 1);
    frame->sky_level =
        int_min(ilogb(clamp(sky->height / PI / pixels_per_radian, 1, sky->height)), sky->level_count - 1);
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
                   .view = frame_def_view(def, picture.width, picture.height, bounds),
                   .engine = projection == PROJECTION_ANGULAR ? ENGINE_RAY : def->look.engine,
                   .picture = picture};
    Vec3 sun = vec3_length(def->sun) > 0 ? def->sun : sun_direction(snapshot->up);
    vec3_to_floats(affine_direction(&frame.view.from_scene, sun), frame.sun);
    vec3_to_floats(affine_direction(&frame.view.from_scene, vec3_scale(snapshot->up, -1)), frame.down);
    // A chamfer of just that angle is no overhang, however its normal was rounded.
    frame.overhang_sine = (float)sin(radians(fmin(def->overhang_angle + 0.05, 90)));
    frame.per_focal_distance = (float)(1 / frame.view.focal_distance);
    set_cuts(&frame);
    place_surroundings(&frame);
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
    frame->has_section &= (contents & HOLDS_EDGES) != 0;
    // The rasterizer lists translucent triangles for every engine. But it cannot draw the angular projection,
    // and its lists hold neither strokes nor the caps of a section.
    frame->peels = contents & HOLDS_TRANSLUCENT_STROKES || (frame->has_section && contents & DRAW_BLENDED) ||
                   (frame->view.projection == PROJECTION_ANGULAR && contents & (DRAW_MASKED | DRAW_BLENDED));
    frame->engine_passes = frame->peels ? DRAW_ANY : DRAW_OPAQUE | DRAW_STROKES;
    frame->sampling = choose_sampling(frame);
    frame->has_one_layer = frame->sampling == SAMPLING_CENTRE && !frame->peels && !(contents & DRAW_BLENDED);
    const Picture *picture = &frame->picture;
    frame->needs_ranks = picture->part_ids || !picture->pixels;
    frame->needs_hits = frame->needs_ranks || picture->normals || (picture->depth && !frame->has_one_layer);
}
