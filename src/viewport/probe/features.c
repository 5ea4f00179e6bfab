#include "viewport/probe/features.h"

#include "base/memory.h"
#include "base/vec.h"
#include "geometry/clusters/cluster.h"
#include "geometry/prepared/snapshot.h"
#include "render/frame/frame_def.h"
#include "render/frame/view.h"
#include "scene/field.h"
#include "scene/mesh.h"

#include <stdlib.h>

static const double sharp_cosine = 0.866;

typedef struct {
    Features *features;
    const FeatureSearch *search;
} Gathering;

// Whatever reaches behind the eye may be anywhere in the picture.
static bool may_reach(const FeatureSearch *search, const Vec3 *points, int count) {
    Bounds seen = bounds_empty();
    int behind = 0;
    for (int i = 0; i < count; i++) {
        Vec3 at = view_project(search->view, affine_point(&search->view->from_scene, points[i]));
        behind += !(at.z >= search->view->near);
        seen = bounds_include(seen, (Vec3){at.x, at.y, 0});
    }
    return behind ? behind < count
                  : bounds_hold(bounds_widened(seen, search->reach), (Vec3){search->x, search->y, 0});
}

static bool enters(void *context, Bounds box, const Affine *to_scene) {
    Vec3 corners[8];
    for (int i = 0; i < 8; i++) corners[i] = affine_point(to_scene, bounds_corner(box, i));
    return may_reach(((const Gathering *)context)->search, corners, 8);
}

static bool gather(void *context, const ProbedPrimitive *primitive) {
    const Gathering *gathering = context;
    Features *features = gathering->features;
    if (!may_reach(gathering->search, primitive->corners, 3)) return true;
    if (features->primitive_count == gathering->search->most_primitives ||
        !ARRAY_RESERVE(features->primitives, features->primitive_capacity, features->primitive_count + 1))
        return false;
    features->primitives[features->primitive_count++] = *primitive;
    return true;
}

static int compare_points(Vec3 a, Vec3 b) {
    return a.x != b.x   ? compare_doubles(&a.x, &b.x)
           : a.y != b.y ? compare_doubles(&a.y, &b.y)
                        : compare_doubles(&a.z, &b.z);
}

static int compare_starts(const FeatureEdge *a, const FeatureEdge *b) {
    return a->instance != b->instance ? (a->instance > b->instance) - (a->instance < b->instance)
                                      : compare_points(a->from, b->from);
}

static int compare_edges(const void *first, const void *second) {
    const FeatureEdge *a = first, *b = second;
    int order = compare_starts(a, b);
    return order ? order : compare_points(a->to, b->to);
}

static bool add_edge(Features *features, FeatureEdge edge) {
    if (compare_points(edge.from, edge.to) == 0) return true;
    if (!ARRAY_RESERVE(features->edges, features->edge_capacity, features->edge_count + 1)) return false;
    features->edges[features->edge_count++] = edge;
    return true;
}

// Both triangles of an edge find the same point, since its ends are put in order first.
static bool crosses(Section cut, Vec3 a, Vec3 b, Vec3 *at) {
    if (compare_points(a, b) > 0) return crosses(cut, b, a, at);
    double start = vec3_dot(cut.normal, a) - cut.offset, end = vec3_dot(cut.normal, b) - cut.offset;
    if ((start > 0) == (end > 0)) return false;
    *at = end == 0 ? b : vec3_lerp(a, b, start / (start - end));
    return true;
}

// An edge within reach has both of its triangles within reach, so one that is alone is really that.
static bool list_edges(Features *features, const FeatureSearch *search, uint32_t index) {
    const ProbedPrimitive *primitive = &features->primitives[index];
    const Vec3 *p = primitive->corners;
    bool ok = true,
         is_line =
             search->snapshot->meshes[search->snapshot->instances[primitive->instance].mesh].clusters->kind ==
             PRIMITIVE_LINES;
    for (int i = 0; i < (is_line ? 1 : 3); i++) {
        int next = (i + 1) % 3, low = compare_points(p[i], p[next]) < 0 ? i : next;
        if (may_reach(search, (Vec3[]){p[i], p[next]}, 2))
            ok &= add_edge(features, (FeatureEdge){p[low], p[i + next - low], primitive->instance, index, 0});
    }
    for (int cut = 0; !is_line && cut < search->cut_count; cut++) {
        Vec3 ends[3];
        int found = 0;
        for (int i = 0; i < 3; i++) found += crosses(search->cuts[cut], p[i], p[(i + 1) % 3], &ends[found]);
        if (found == 2)
            ok &= add_edge(features, (FeatureEdge){ends[0], ends[1], primitive->instance, index, cut + 1});
    }
    return ok;
}

// Square to the edge, within its triangle.
static Vec3 inward(const Features *features, const FeatureEdge *edge) {
    const Vec3 *p = features->primitives[edge->primitive].corners;
    Vec3 along = vec3_normalize(vec3_sub(edge->to, edge->from)), sum = {0, 0, 0};
    for (int i = 0; i < 3; i++) sum = vec3_add(sum, vec3_sub(p[i], edge->from));
    return vec3_normalize(vec3_add_scaled(sum, along, -vec3_dot(sum, along)));
}

static double face_of(const Features *features, const Snapshot *snapshot, const FeatureEdge *edge) {
    const ProbedPrimitive *primitive = &features->primitives[edge->primitive];
    const SnapshotMesh *mesh = &snapshot->meshes[snapshot->instances[edge->instance].mesh];
    return mesh->field_count > 0 && field_is_faces(mesh->fields)
               ? cluster_field_value(primitive->cluster, &mesh->clusters->layout, mesh->fields,
                                     primitive->index, 0)
               : 0;
}

static bool is_feature(const Features *features, const FeatureSearch *search, const FeatureEdge *edges,
                       size_t count) {
    if (count != 2 || edges->cut) return true;
    if (search->takes_all_edges) return true;
    double face = face_of(features, search->snapshot, edges);
    if (face != 0) return face != face_of(features, search->snapshot, edges + 1);
    Vec3 first = inward(features, edges), second = inward(features, edges + 1);
    return vec3_length(first) * vec3_length(second) > 0 && -vec3_dot(first, second) < sharp_cosine;
}

// To what the cuts keep. False if that is nothing.
static bool clip(const FeatureSearch *search, FeatureEdge *edge) {
    for (int i = 0; i < search->cut_count; i++) {
        Section cut = search->cuts[i];
        bool loses_start = vec3_dot(cut.normal, edge->from) > cut.offset;
        if (i + 1 != edge->cut &&
            !crosses(cut, edge->from, edge->to, loses_start ? &edge->from : &edge->to) && loses_start)
            return false;
    }
    return compare_points(edge->from, edge->to) != 0;
}

bool features_find(Features *features, const FeatureSearch *search) {
    features->primitive_count = features->edge_count = 0;
    if (!probe_primitives(search->snapshot, &(Probe){enters, gather, &(Gathering){features, search}}))
        return false;
    for (uint32_t i = 0; i < features->primitive_count; i++)
        if (!list_edges(features, search, i)) return false;
    if (features->edge_count == 0) return true;
    qsort(features->edges, features->edge_count, sizeof *features->edges, compare_edges);
    size_t kept = 0;
    for (size_t first = 0, end = 0; first < features->edge_count; first = end) {
        while (end < features->edge_count &&
               compare_edges(&features->edges[first], &features->edges[end]) == 0)
            end++;
        FeatureEdge edge = features->edges[first];
        if (is_feature(features, search, &features->edges[first], end - first) && clip(search, &edge))
            features->edges[kept++] = edge;
    }
    features->edge_count = kept;
    for (size_t i = 0; i < kept; i++) {
        FeatureEdge edge = features->edges[i];
        if (!add_edge(features, (FeatureEdge){edge.to, edge.from, edge.instance, edge.primitive, edge.cut}))
            return false;
    }
    qsort(features->edges, features->edge_count, sizeof *features->edges, compare_edges);
    return true;
}

void features_release(Features *features) {
    free(features->primitives);
    free(features->edges);
}

const FeatureEdge *features_at(const Features *features, uint32_t instance, Vec3 point, size_t *count) {
    const FeatureEdge key = {.from = point, .instance = instance};
    size_t low = 0;
    for (size_t high = features->edge_count; low < high;) {
        size_t middle = (low + high) / 2;
        if (compare_starts(&features->edges[middle], &key) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    for (*count = 0;
         low + *count < features->edge_count && compare_starts(&features->edges[low + *count], &key) == 0;)
        ++*count;
    return features->edges + low;
}
