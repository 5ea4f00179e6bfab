#include "render/frame/draw.h"
#include "render/frame/page_choice.h"

#include "geometry/detail/thin.h"

// How far coarser geometry may stray, in pixels.
static const double detail_tolerance = 0.9;

// Of the picture's height. Any wider, and a stray point near the eye would hide the scene.
static const double widest_point = 1.0 / 16, lone_point = 1.0 / 64;

enum { HANDFUL = 64 };
enum { SMALL_PART = 96 }; // pixels across

static PrimitiveKind kind_drawn(PrimitiveKind kind, Style style) {
    if (style == STYLE_POINTS) return PRIMITIVE_POINTS;
    return style == STYLE_WIREFRAME && kind == PRIMITIVE_TRIANGLES ? PRIMITIVE_LINES : kind;
}

static void choose_point_size(Draw *draw, const ChosenPage *page, const FrameDef *def, const View *view,
                              double stretch) {
    draw->point_size = fmaxf(def->point_size, 1) + (page && page->is_widened ? 1.0F : 0);
    if (def->point_size > 0 || draw->drawn_as != PRIMITIVE_POINTS) return;
    float scale = def->point_scale > 0 ? def->point_scale : 1;
    draw->point_size = fmaxf(2 * scale, 1);
    if (draw->mesh->kind != PRIMITIVE_POINTS) return;
    draw->has_round_points = true;
    draw->point_size = (float)clamp(view->height * lone_point, 4, 32);
    // A handful of points stands for no surface, and each is meant to be seen.
    const ClusterSet *set = &draw->mesh->full;
    if (!page && set->cluster_count == 1 && set->clusters[0].vertex_count <= HANDFUL) {
        draw->point_size = ceilf(draw->point_size * scale);
        return;
    }
    draw->point_size = (float)clamp(view->height * widest_point * scale, 4, 256);
    draw->spacing_scale = (float)(stretch * view->scale * scale) * (page ? page->spacing_scale : 1);
}

// NaN becomes 0.
static int pixel_within(double position, int size) {
    return position > 0 ? (int)clamp(position, 0, size) : 0;
}

// Whether a box lies beyond one side of the view, which also holds for corners behind the eye.
static bool lies_outside(const Vec3 corners[8], const View *view, double margin) {
    double half_width = fmax(view->centre[0], view->width - view->centre[0]) + margin;
    double half_height = fmax(view->centre[1], view->height - view->centre[1]) + margin;
    unsigned outside_all = ~0U;
    for (const Vec3 *p = corners; p < corners + 8; p++) {
        double w = (view->projection == PROJECTION_PERSPECTIVE ? p->z : 1) / view->scale;
        outside_all &= (p->z < view->near) | (p->x < -half_width * w) << 1 | (p->x > half_width * w) << 2 |
                       (p->y < -half_height * w) << 3 | (p->y > half_height * w) << 4;
    }
    return outside_all;
}

// Sets the box and the nearest depth from the corners of the mesh's bounds.
static bool find_in_picture(Draw *draw, Bounds bounds, const Affine *to_view, const View *view) {
    draw->box = (PixelBox){0, 0, view->width, view->height};
    if (view->projection == PROJECTION_ANGULAR) return true;
    double margin = 2 + draw->point_size / 2;
    Vec3 size = bounds_size(bounds), corners[8] = {affine_point(to_view, bounds.min)};
    const double sides[3] = {size.x, size.y, size.z};
    for (int axis = 0; axis < 3; axis++)
        for (int i = 0; i < 1 << axis; i++)
            corners[(1 << axis) + i] = vec3_add_scaled(corners[i], affine_column(to_view, axis), sides[axis]);
    Bounds seen = bounds_empty();
    for (const Vec3 *p = corners; p < corners + 8; p++) {
        double scale = view->projection == PROJECTION_PERSPECTIVE ? view->scale / p->z : view->scale;
        seen = bounds_include(seen, (Vec3){p->x * scale, p->y * scale, p->z});
    }
    if (!isfinite(seen.min.z)) return false;
    if (seen.min.z <= view->near) return !lies_outside(corners, view, margin);
    draw->nearest = (float)(seen.min.z - view->near);
    draw->box = (PixelBox){pixel_within(view->centre[0] + seen.min.x - margin, view->width),
                           pixel_within(view->centre[1] + seen.min.y - margin, view->height),
                           pixel_within(view->centre[0] + seen.max.x + margin, view->width),
                           pixel_within(view->centre[1] + seen.max.y + margin, view->height)};
    return draw->box.left < draw->box.right && draw->box.top < draw->box.bottom;
}

bool draw_set_transform(Draw *draw, const Affine *to_view) {
    Affine from_view;
    bool invertible = affine_invert(to_view, &from_view) && vec3_length(affine_column(&from_view, 3)) < 1e30;
    if (invertible) {
        vec3_to_floats(affine_column(&from_view, 3), draw->pivot);
        vec3_to_floats(vec3_normalize(affine_column(&from_view, 2)), draw->forward);
    }
    vec3_to_floats(affine_point(to_view, vec3_from_floats(draw->pivot)), draw->offset);
    Affine for_normals = affine_for_normals(to_view);
    double stretch = affine_largest_stretch(&for_normals);
    for (int row = 0; row < 3; row++) {
        vec3_to_floats(affine_row(to_view, row), draw->to_view[row]);
        vec3_to_floats(vec3_scale(affine_row(&for_normals, row), stretch > 0 ? 1 / stretch : 0),
                       draw->normal_to_view[row]);
    }
    draw->mirrored = affine_determinant(to_view) < 0;
    return invertible;
}

// A plain matt material looks much the same under the studio lights, at a third of the cost.
static bool needs_physics(const Material *material) {
    bool plain = material->metallic < 0.1F && material->roughness >= 0.5F;
    for (int i = 0; i < 3; i++) plain &= material->emissive[i] == 0;
    for (int map = 0; map < MAP_COUNT; map++) plain &= material->maps[map].texture == NO_TEXTURE;
    return material->physical && !plain;
}

static Shading choose_shading(const Draw *draw, const FrameDef *def) {
    Shading asked = def->look.shading;
    const ClusterMesh *mesh = draw->mesh;
    bool has_faces = mesh->kind == PRIMITIVE_TRIANGLES && draw->drawn_as != PRIMITIVE_POINTS;
    bool has_normals =
        draw->drawn_as == PRIMITIVE_POINTS && mesh->layout.place[COLUMN_NORMAL] != COLUMN_ABSENT;
    if (!has_faces && !has_normals) return SHADING_UNLIT;
    if (has_faces && def->channel != CHANNEL_NONE) return SHADING_PBR;
    if (asked != SHADING_AUTO && asked != SHADING_PBR) return asked;
    if (draw->material->unlit) return SHADING_UNLIT;
    return has_faces && (asked == SHADING_PBR || def->surroundings.light || needs_physics(draw->material))
               ? SHADING_PBR
               : SHADING_AUTO;
}

static Colour without_negatives(Colour c) {
    return (Colour){c.r > 0 ? c.r : 0, c.g > 0 ? c.g : 0, c.b > 0 ? c.b : 0, c.a};
}

static double label_of(const Draw *draw, const SnapshotMesh *source, Quantity quantity) {
    return 1.0 + (quantity == QUANTITY_FILE ? source->file : draw->part);
}

// The user's colouring stands alone: no map or material tints it.
static void colour_by_choice(Draw *draw, const Snapshot *snapshot, const SnapshotMesh *source,
                             const SceneColouring *chosen) {
    Quantity quantity = quantity_named(chosen->name);
    const Field *field =
        quantity == QUANTITY_FIELD ? colouring_find_field(chosen, source->fields, source->field_count) : NULL;
    if (field && field->domain == FIELD_ON_CELLS && draw->drawn_as == PRIMITIVE_POINTS &&
        draw->mesh->kind != PRIMITIVE_POINTS)
        field = NULL;
    Pixel plain = 0xFFFFFFFF;
    if (field || quantity <= QUANTITY_Z) {
        draw->colouring = &chosen->scale;
        draw->field = field;
        draw->placement = field ? NULL : &snapshot->instances[draw->instance].transform;
        draw->exaggeration = source->exaggeration != 0 ? (float)source->exaggeration : 1;
    } else {
        plain = quantity == QUANTITY_FIELD
                    ? RAMP_MISSING
                    : ramp_step_colour(RAMP_LABELS, ramp_step_of_label(label_of(draw, source, quantity)));
    }
    draw->base = colour_from_pixel(plain);
    if (draw->shading == SHADING_PBR) draw->shading = SHADING_AUTO;
}

// Settles the filters that hold or fail for the whole instance. Returns false if one fails.
static bool apply_filters(Draw *draw, const SnapshotMesh *source, const FrameDef *def) {
    draw->is_sieved = draw->drawn_as == PRIMITIVE_POINTS && frame_def_is_cut(def);
    for (const Filter *filter = def->filters.filters; filter < def->filters.filters + def->filters.count;
         filter++) {
        Quantity quantity = quantity_named(filter->name);
        if (quantity != QUANTITY_FILE && quantity != QUANTITY_PART)
            draw->is_sieved |= quantity != QUANTITY_FIELD || fields_find(source->fields, source->field_count,
                                                                         filter->name, FIELD_ON_POINTS);
        else if (!filter_keeps(filter, label_of(draw, source, quantity), false))
            return false;
    }
    return true;
}

static void choose_colours(Draw *draw, const SnapshotMesh *source) {
    const Colouring *colouring = &source->colouring;
    const Field *field = colouring->kind == COLOUR_BY_FIELD ? &source->fields[colouring->field] : NULL;
    // A vertex that is drawn as a point belongs to no one cell.
    bool lacks_values = field && field->domain == FIELD_ON_CELLS && draw->drawn_as == PRIMITIVE_POINTS &&
                        draw->mesh->kind != PRIMITIVE_POINTS;
    if (colouring->kind == COLOUR_BY_NOTHING || lacks_values) {
        draw->vertex_colours = draw->mesh->layout.place[COLUMN_COLOUR] != COLUMN_ABSENT;
        return;
    }
    draw->colouring = colouring;
    draw->field = field;
}

static void choose_surface(Draw *draw, const Snapshot *snapshot, const SnapshotMesh *source,
                           const FrameDef *def) {
    const Material *material = draw->material;
    const int8_t *place = draw->mesh->layout.place;
    if (*def->colouring.name) {
        draw->shading = choose_shading(draw, def);
        colour_by_choice(draw, snapshot, source, &def->colouring);
        return;
    }
    if (draw->drawn_as != draw->mesh->kind && def->look.wire_colour.a > 0) {
        draw->shading = SHADING_UNLIT;
        draw->base = def->colour.a > 0 ? def->colour : def->look.wire_colour;
        return;
    }
    draw->shading = choose_shading(draw, def);
    if (def->colour.a == 0) choose_colours(draw, source);
    for (int map = 0; map < (draw->shading == SHADING_PBR ? MAP_COUNT : MAP_BASE + 1); map++)
        if (material->maps[map].texture != NO_TEXTURE && draw->mesh->kind != PRIMITIVE_LINES &&
            place[material->maps[map].uv_set ? COLUMN_U1 : COLUMN_U0] != COLUMN_ABSENT) {
            draw->maps |= (uint8_t)(1 << map);
            draw->square_texels |= snapshot->textures[material->maps[map].texture].nearest;
        }

    bool textured = draw_uses_map(draw, MAP_BASE);
    Colour base = material->unpainted && (draw->vertex_colours || draw->colouring || textured)
                      ? (Colour){1, 1, 1, 1}
                      : material->base;
    if (textured && material->decal != DECAL_NONE) {
        draw->decal = material->decal;
        draw->under_decal =
            without_negatives(draw->vertex_colours || draw->colouring ? base : material->base);
        base = (Colour){1, 1, 1, 1};
    }
    draw->base = without_negatives(def->colour.a > 0 ? def->colour : base);
    draw->base.a = material->alpha_mode == ALPHA_OPAQUE ? 1 : material->base.a;
    draw->translucent =
        material->alpha_mode != ALPHA_OPAQUE &&
        (draw->base.a < 1 || draw->vertex_colours ||
         (textured && !draw->decal && snapshot->textures[material->maps[MAP_BASE].texture].has_alpha));
}

// What has no colour of its own is cut in orange.
static Colour choose_cap(const Draw *draw, const FrameDef *def) {
    const Material *material = draw->material;
    bool is_chosen = def->colour.a > 0 || (*def->colouring.name && !draw->colouring);
    bool has_own = material->unpainted
                       ? pixel_from_colour(material->base) != pixel_from_colour(material_default().base)
                       : !draw->vertex_colours && !draw_uses_map(draw, MAP_BASE) && !draw->colouring;
    Colour cap = is_chosen ? draw->base : has_own ? material->base : (Colour){0.93F, 0.45F, 0.3F, 1};
    return (Colour){cap.r, cap.g, cap.b, 1};
}

static void heed_user(Draw *draw, const Instance *placed, const SnapshotMesh *source, const FrameDef *def) {
    static const Colour selected = {1, 0.62F, 0.12F, 1};
    if (frame_def_is_cut(def)) draw->cap = choose_cap(draw, def);
    if (placed->is_selected && def->shows_selection) {
        draw->base = (Colour){selected.r, selected.g, selected.b, draw->base.a};
        draw->cap = selected;
        draw->vertex_colours = false;
        if (draw->shading == SHADING_PBR) draw->shading = SHADING_AUTO;
        draw->maps &= 1 << MAP_BASE;
    }
    float opacity = instance_opacity(placed, def);
    draw->is_masked = draw->translucent && draw->material->alpha_mode == ALPHA_MASK && opacity == 1;
    draw->translucent |= opacity < 1;
    draw->base.a *= opacity;
    if (def->outlines && source->field_count > 0 && field_is_faces(source->fields))
        draw->faces = source->fields;
}

static DrawPass choose_pass(const Draw *draw) {
    if (draw->drawn_as != PRIMITIVE_TRIANGLES) return DRAW_STROKES;
    return !draw->translucent ? DRAW_OPAQUE : draw->is_masked ? DRAW_MASKED : DRAW_BLENDED;
}

static bool eye_is_outside(const Draw *draw, Bounds bounds, const View *view) {
    if (draw->nearest > 0) return true;
    // The near plane must not open the mesh either, and its corners may lie far to the side.
    Vec3 eye = vec3_from_floats(draw->pivot);
    Bounds with_eye = bounds_include(bounds, eye);
    double gap = vec3_distance(with_eye.min, bounds.min) + vec3_distance(with_eye.max, bounds.max);
    return view->projection == PROJECTION_PERSPECTIVE && gap > 0.05 * bounds_diagonal(bounds);
}

static int choose_hidden_side(const Draw *draw, Bounds bounds, const FrameDef *def, const View *view) {
    // A section is filled where back faces show through the cut.
    if (draw->drawn_as != PRIMITIVE_TRIANGLES || frame_def_is_cut(def) || def->keeps_insides) return 0;
    Backface backface = def->look.backface;
    if (backface == BACKFACE_HIDDEN || (backface == BACKFACE_AUTO && draw->material->single_sided)) return 1;
    return !draw->translucent && !draw->is_sieved && eye_is_outside(draw, bounds, view)
               ? draw->mesh->closed_winding
               : 0;
}

static void choose_detail(Draw *draw, const ClusterDetail *detail, const View *view, double stretch) {
    draw->detail = detail;
    if (!draw->detail) return;
    draw->viewer.shows_field = draw->field || draw->is_sieved;
    // A cloud may be thinned to one point in each cube that is a pixel wide.
    double tolerance =
        (draw->mesh->kind == PRIMITIVE_POINTS ? THIN_ERROR_PER_CELL : detail_tolerance) / view->scale;
    for (int axis = 0; axis < 3; axis++) draw->viewer.eye[axis] = draw->pivot[axis];
    if (view->projection == PROJECTION_ORTHOGRAPHIC) {
        draw->viewer.tolerance = (float)(tolerance / stretch);
        return;
    }
    // Distances in the mesh's coordinates overstate the real ones along an axis that the instance squashes.
    double least_stretch = INFINITY;
    for (int axis = 0; axis < 3; axis++)
        least_stretch =
            fmin(least_stretch,
                 vec3_length((Vec3){draw->to_view[0][axis], draw->to_view[1][axis], draw->to_view[2][axis]}));
    draw->viewer.tolerance_per_distance = (float)(tolerance * least_stretch / stretch);
}

bool draw_prepare(Draw *draw, const Snapshot *snapshot, uint32_t instance, const FrameDef *def,
                  const View *view) {
    const Instance *placed = &snapshot->instances[instance];
    const SnapshotMesh *source = &snapshot->meshes[placed->mesh];
    const ClusterMesh *mesh = source->clusters;
    bool is_borrowed = source->page && !source->page->pinned;
    if (placed->suspended || (mesh->full.node_count == 0 && !is_borrowed)) return false;
    if (source->splats && frame_def_draws_splats(def)) return false;

    *draw = (Draw){.mesh = mesh,
                   .material = source->material,
                   .instance = instance,
                   .part = placed->part,
                   .is_borrowed = is_borrowed,
                   .has_skirts = source->page && mesh->kind == PRIMITIVE_TRIANGLES,
                   .drawn_as = kind_drawn(mesh->kind, def->look.style)};
    Affine to_view = affine_multiply(&view->from_scene, &placed->transform);
    double stretch = affine_largest_stretch(&to_view);
    choose_point_size(draw, source->page, def, view, stretch);
    if (!find_in_picture(draw, source->bounds, &to_view, view)) return false;

    if (!apply_filters(draw, source, def)) return false;
    bool has_eye = draw_set_transform(draw, &to_view);
    choose_surface(draw, snapshot, source, def);
    heed_user(draw, placed, source, def);
    draw->pass = choose_pass(draw);
    if (draw->pass == DRAW_BLENDED) {
        Vec3 middle = affine_point(&to_view, bounds_centre(source->bounds));
        draw->distance = (float)(view->projection == PROJECTION_ORTHOGRAPHIC ? fmax(middle.z - view->near, 0)
                                                                             : vec3_length(middle));
    }
    draw->hidden_side = choose_hidden_side(draw, source->bounds, def, view);
    draw->culls_cones = draw->hidden_side != 0 && has_eye && !def->no_culling;
    draw->turned = mesh->turned && frame_def_is_cut(def) ? mesh->turned : NULL;
    // The other styles show the primitives themselves.
    bool may_simplify = def->look.style == STYLE_SOLID && view->projection != PROJECTION_ANGULAR;
    if (def->auto_detail && may_simplify && has_eye && !draw->turned && !draw->faces)
        choose_detail(draw, source->detail, view, stretch);
    draw->is_small_part =
        mesh->full.cluster_count == 1 && !draw->detail && draw->nearest > 0 &&
        view->projection == PROJECTION_PERSPECTIVE && draw->drawn_as == PRIMITIVE_TRIANGLES &&
        draw->box.right - draw->box.left <= SMALL_PART && draw->box.bottom - draw->box.top <= SMALL_PART;
    return true;
}
