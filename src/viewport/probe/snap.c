#include "viewport/probe/snap.h"

#include "base/memory.h"
#include "base/vec.h"
#include "render/frame/frame_def.h"
#include "render/frame/values.h"
#include "render/frame/view.h"
#include "scene/look.h"
#include "viewport/probe/triangles.h"

#include <math.h>
#include <stdlib.h>

const char *const snap_names[SNAP_KIND_COUNT] = {"surface", "edge",  "section", "square to the edge",
                                                 "vertex",  "centre"};

// Few enough to search while the cursor moves. A circle's centre is found from its edges, which may be far
// off.
enum { MOST_NEAR = 200000, MOST_FAR = 20000, FURTHEST_PIXELS = 640, MOST_CIRCLES = 48, MOST_TRIES = 64 };

// Where edges turn by more than this, they meet in a vertex. Points win over lines by this share of the
// reach.
static const double corner_cosine = 0.69, point_advantage = 0.6;

typedef struct {
    const FeatureEdge *edge;
    Vec3 nearest;
    double pixels;
} NearEdge;

typedef struct {
    const SnapDef *def;
    View view;
    Section cuts[MAX_CUTS];
    int cut_count;
    Features features;
    Snap best;
    double best_score;
    const FeatureEdge *best_edge;
} Snapper;

static Vec3 project(const Snapper *snapper, Vec3 point) {
    return view_project(&snapper->view, affine_point(&snapper->view.from_scene, point));
}

static double pixels_to(const Snapper *snapper, Vec3 point) {
    Vec3 at = project(snapper, point);
    return at.z >= snapper->view.near ? hypot(at.x - snapper->def->x, at.y - snapper->def->y) : INFINITY;
}

static Ray ray_through(const Snapper *snapper, double x, double y) {
    Ray ray = view_ray(&snapper->view, x, y);
    return (Ray){affine_point(&snapper->view.to_scene, ray.origin),
                 affine_direction(&snapper->view.to_scene, ray.direction)};
}

static bool is_kept(const Snapper *snapper, Vec3 point, double slack) {
    for (const Section *cut = snapper->cuts; cut < snapper->cuts + snapper->cut_count; cut++)
        if (vec3_dot(cut->normal, point) > cut->offset + slack) return false;
    return true;
}

static bool is_seen(const Snapper *snapper, Vec3 point) {
    const SnapDef *def = snapper->def;
    Vec3 at = project(snapper, point);
    double slack = 1.5 * view_pixel_size(&snapper->view, at.z);
    if (!is_kept(snapper, point, slack)) return false;
    if (def->under && def->under->is_cap &&
        vec3_dot(def->under->normal, vec3_sub(point, def->under->position)) < -slack)
        return false;
    Ray ray = ray_through(snapper, at.x, at.y);
    const Features *features = &snapper->features;
    for (size_t i = 0; def->request->frame.look.style <= STYLE_EDGES && i < features->primitive_count; i++) {
        double depth = probe_meet(ray, features->primitives[i].corners);
        if (depth > snapper->view.near && depth < at.z - slack &&
            is_kept(snapper, vec3_add_scaled(ray.origin, ray.direction, depth), 0) &&
            !def->snapshot->instances[features->primitives[i].instance].is_see_through)
            return false;
    }
    return true;
}

static void offer(Snapper *snapper, SnapKind kind, Vec3 point, const FeatureEdge *edge, Circle circle) {
    double pixels = pixels_to(snapper, point), reach = snapper->def->reach,
           score = pixels - (kind >= SNAP_SQUARE ? point_advantage * reach : 0);
    // Of circles with one centre, that of the nearest edge was offered first.
    if (pixels > reach || score > snapper->best_score - 1e-3 || !is_seen(snapper, point)) return;
    snapper->best = (Snap){.kind = kind, .position = point, .circle = circle, .instance = edge->instance};
    snapper->best_score = score;
    snapper->best_edge = edge;
}

// How far along the edge it passes nearest to the cursor's ray.
static Vec3 nearest_to_ray(const FeatureEdge *edge, Ray ray) {
    Vec3 along = vec3_cross(vec3_sub(edge->to, edge->from), ray.direction),
         away = vec3_cross(vec3_sub(edge->from, ray.origin), ray.direction);
    return vec3_lerp(edge->from, edge->to, fmin(fmax(-vec3_dot(away, along) / vec3_dot(along, along), 0), 1));
}

static Vec3 onto_circle(const Circle *circle, Vec3 point) {
    Vec3 arm = vec3_sub(point, circle->centre);
    arm = vec3_add_scaled(arm, circle->normal, -vec3_dot(arm, circle->normal));
    return vec3_length(arm) > 1e-4 * circle->radius
               ? vec3_add_scaled(circle->centre, vec3_normalize(arm), circle->radius)
               : (Vec3){NAN, NAN, NAN};
}

static bool starts_at_corner(const Snapper *snapper, const FeatureEdge *edge) {
    size_t count;
    const FeatureEdge *edges = features_at(&snapper->features, edge->instance, edge->from, &count);
    return count != 2 || -vec3_dot(vec3_normalize(vec3_sub(edges[0].to, edge->from)),
                                   vec3_normalize(vec3_sub(edges[1].to, edge->from))) < corner_cosine;
}

// On a circle, the facets' chords lie inside the real edge.
static void offer_edge(Snapper *snapper, const NearEdge *near) {
    const FeatureEdge *edge = near->edge;
    const Vec3 *anchor = snapper->def->anchor;
    Circle circle = features_circle(&snapper->features, edge, NULL);
    if (starts_at_corner(snapper, edge)) offer(snapper, SNAP_VERTEX, edge->from, edge, circle);
    offer(snapper, edge->cut ? SNAP_SECTION : SNAP_EDGE,
          circle.radius > 0 ? onto_circle(&circle, near->nearest) : near->nearest, edge, circle);
    if (anchor && circle.radius > 0) {
        Vec3 foot = onto_circle(&circle, *anchor);
        if (vec3_distance(foot, *anchor) > 1e-3 * circle.radius)
            offer(snapper, SNAP_SQUARE, foot, edge, circle);
        offer(snapper, SNAP_SQUARE, vec3_lerp(foot, circle.centre, 2), edge, circle);
    } else if (anchor) {
        Vec3 along = vec3_sub(edge->to, edge->from);
        double share = vec3_dot(vec3_sub(*anchor, edge->from), along) / vec3_dot(along, along);
        Vec3 foot = vec3_lerp(edge->from, edge->to, share);
        if (share > 0 && share < 1 && vec3_distance(foot, *anchor) > 1e-4 * vec3_length(along))
            offer(snapper, SNAP_SQUARE, foot, edge, circle);
    }
}

static int compare_near(const void *a, const void *b) {
    return compare_doubles(&((const NearEdge *)a)->pixels, &((const NearEdge *)b)->pixels);
}

static void offer_all(Snapper *snapper) {
    const Features *features = &snapper->features;
    NearEdge *near = memory_array(features->edge_count, sizeof *near);
    bool *is_traced = memory_zeroed(features->edge_count, sizeof *is_traced);
    size_t count = near && is_traced ? features->edge_count : 0;
    Ray ray = ray_through(snapper, snapper->def->x, snapper->def->y);
    for (size_t i = 0; i < count; i++) {
        Vec3 nearest = nearest_to_ray(&features->edges[i], ray);
        near[i] = (NearEdge){&features->edges[i], nearest, pixels_to(snapper, nearest)};
    }
    if (count > 0) qsort(near, count, sizeof *near, compare_near);
    for (size_t i = 0; i < count && i < MOST_TRIES && near[i].pixels <= snapper->def->reach; i++)
        offer_edge(snapper, &near[i]);
    for (size_t i = 0, tried = 0; i < count && tried < MOST_CIRCLES; i++) {
        if (is_traced[near[i].edge - features->edges]) continue;
        tried++;
        Circle circle = features_circle(features, near[i].edge, is_traced);
        if (circle.radius > 0) offer(snapper, SNAP_CENTRE, circle.centre, near[i].edge, circle);
    }
    free(near);
    free(is_traced);
}

Snap snap_find(const SnapDef *def) {
    const FrameDef *frame = &def->request->frame;
    if (frame->look.projection == PROJECTION_ANGULAR || frame->filters.count > 0) return (Snap){0};
    Snapper snapper = {.def = def,
                       .best_score = INFINITY,
                       .view = view_create(&frame->camera, frame->look.projection, def->request->width,
                                           def->request->height, def->snapshot->bounds)};
    snapper.cut_count = frame_def_cuts(frame, snapper.cuts);
    FeatureSearch search = {def->snapshot,     &snapper.view, snapper.cuts,
                            snapper.cut_count, def->x,        def->y,
                            FURTHEST_PIXELS,   MOST_FAR,      frame->look.style != STYLE_SOLID};
    bool has_features = false;
    for (; !has_features && search.reach > 2 * def->reach; search.reach /= 4)
        has_features = features_find(&snapper.features, &search);
    search.reach = def->reach;
    search.most_primitives = MOST_NEAR;
    if (has_features || features_find(&snapper.features, &search)) offer_all(&snapper);
    if (snapper.best_edge) {
        const ProbedPrimitive *on = &snapper.features.primitives[snapper.best_edge->primitive];
        snapper.best.fields =
            values_at(def->snapshot, on->instance, on->cluster, on->index, snapper.best.position);
        for (size_t i = 0; snapper.best.kind == SNAP_CENTRE && i < COUNT_OF(snapper.best.fields.values); i++)
            snapper.best.fields.values[i] = NAN;
    }
    features_release(&snapper.features);
    return snapper.best;
}
