// A sample says where the bulk is, which for nearly every scene shows at once that there are no strays. If
// the scene reaches much further, one pass over what lies outside tells strays from a thing that is meant to
// be there, such as a wide floor of two triangles.
#include "geometry/prepared/bulk.h"

#include "geometry/clusters/build.h"
#include "geometry/pages/paged_walk.h"

#include "base/memory.h"

#include <inttypes.h>

enum { SAMPLES = 512, TRIMMED_ONE_IN = 10 };

// Strays make the scene this many times the size of its bulk. Seen with it, they would cover under this share
// of the picture.
static const double least_reach = 3, most_cover = 1e-3;

static Vec3 placed_corner(const Mesh *mesh, const Instance *instance, size_t primitive, int corner) {
    return affine_point(&instance->transform,
                        vec3_from_floats(mesh->positions + 3 * (size_t)mesh_corner(mesh, primitive, corner)));
}

static uint64_t shown_count(const Scene *scene, const Instance *instance) {
    return scene_shows(scene, instance) ? mesh_count_primitives(&scene->meshes[instance->mesh]) : 0;
}

// Evenly by primitives, and without repeats, so that a heap of zeros counts once.
static size_t take_sample(const Scene *scene, uint64_t total, Vec3 points[SAMPLES]) {
    size_t count = 0;
    uint64_t next = 0;
    for (const Instance *instance = scene->instances; instance < scene->instances + scene->instance_count;
         instance++) {
        const Mesh *mesh = &scene->meshes[instance->mesh];
        uint64_t own = shown_count(scene, instance);
        for (; next < own; next += total / SAMPLES + 1) {
            Vec3 middle = {0, 0, 0};
            size_t primitive = mesh->paged ? next * mesh->vertex_count / own : next;
            for (int i = 0; i < (int)mesh->kind; i++)
                middle = vec3_add_scaled(middle, placed_corner(mesh, instance, primitive, i),
                                         1.0 / (int)mesh->kind);
            bool is_repeat = false;
            for (size_t back = 1; back <= 8 && back <= count; back++)
                is_repeat |= vec3_distance(middle, points[count - back]) == 0;
            if (vec3_is_finite(middle) && !is_repeat) points[count++] = middle;
        }
        next -= own;
    }
    return count;
}

static Bounds widened(Bounds box, double share) { return bounds_widened(box, share * bounds_diagonal(box)); }

// From the middle of the sample, it takes in whatever lies within half its own size, until nothing more does.
static Bounds grow_from_middle(const Vec3 *points, size_t count) {
    double ends[2][3], values[SAMPLES];
    for (int axis = 0; axis < 3; axis++) {
        for (size_t i = 0; i < count; i++) values[i] = vec3_dot(points[i], vec3_axis(axis, 1));
        qsort(values, count, sizeof *values, compare_doubles);
        ends[0][axis] = values[(count + 1) / TRIMMED_ONE_IN];
        ends[1][axis] = values[count - 1 - (count + 1) / TRIMMED_ONE_IN];
    }
    Bounds box = {{ends[0][0], ends[0][1], ends[0][2]}, {ends[1][0], ends[1][1], ends[1][2]}};
    for (double before = 0; bounds_diagonal(box) > before;) {
        before = bounds_diagonal(box);
        Bounds near = widened(box, 0.5);
        for (size_t i = 0; i < count; i++)
            if (bounds_hold(near, points[i])) box = bounds_include(box, points[i]);
    }
    return box;
}

typedef struct {
    Bounds near, inside;
    uint64_t count, repeats; // of primitives that reach outside `near`
    double area, length;
} Outside;

static void weigh_instance(const Mesh *mesh, const Instance *instance, Outside *outside) {
    Vec3 last = {NAN, NAN, NAN};
    for (size_t i = 0; i < mesh->primitive_count; i++) {
        Vec3 p[3] = {0};
        bool is_finite = true, is_inside = true;
        for (int k = 0; k < (int)mesh->kind; k++) {
            p[k] = placed_corner(mesh, instance, i, k);
            is_finite &= vec3_is_finite(p[k]);
            is_inside &= bounds_hold(outside->near, p[k]);
        }
        for (int k = 0; is_inside && k < (int)mesh->kind; k++)
            outside->inside = bounds_include(outside->inside, p[k]);
        if (is_inside || !is_finite) continue;
        outside->count++;
        outside->repeats += vec3_distance(p[0], last) == 0;
        last = p[0];
        if (mesh->kind == PRIMITIVE_LINES) outside->length += vec3_distance(p[0], p[1]);
        if (mesh->kind == PRIMITIVE_TRIANGLES)
            outside->area += vec3_length(vec3_cross(vec3_sub(p[1], p[0]), vec3_sub(p[2], p[0]))) / 2;
    }
}

typedef struct {
    const Instance *instance;
    Outside *outside;
} Weighing;

// Only the pages that reach outside are loaded. Once that is many, they are no strays.
static bool reaches_outside(void *context, Bounds box, PageName name) {
    enum { MOST_STRAYS = 1 << 20 };
    const Weighing *weighing = context;
    Outside *outside = weighing->outside;
    box = bounds_transform(box, &weighing->instance->transform);
    bool is_plain = name.tree->is_additive || outside->count - outside->repeats > MOST_STRAYS ||
                    (bounds_hold(outside->near, box.min) && bounds_hold(outside->near, box.max));
    if (is_plain) outside->inside = bounds_union(outside->inside, box);
    return !is_plain;
}

static void weigh_page(void *context, const ClusterMesh *page, Vec3 shift) {
    const Weighing *weighing = context;
    Instance moved = {.transform = affine_translation(shift)};
    moved.transform = affine_multiply(&weighing->instance->transform, &moved.transform);
    Mesh points;
    Error ignored;
    if (cluster_mesh_extract(page, &points, &ignored)) weigh_instance(&points, &moved, weighing->outside);
    mesh_release(&points);
}

static Outside weigh_outside(const Scene *scene, Bounds near) {
    Outside outside = {near, bounds_empty(), 0, 0, 0, 0};
    for (const Instance *instance = scene->instances; instance < scene->instances + scene->instance_count;
         instance++) {
        const Mesh *mesh = &scene->meshes[instance->mesh];
        if (shown_count(scene, instance) == 0 || bounds_is_empty(mesh->bounds)) continue;
        Bounds own = bounds_transform(mesh->bounds, &instance->transform);
        bool is_inside = bounds_hold(near, own.min) && bounds_hold(near, own.max);
        if (!is_inside && !mesh->paged)
            weigh_instance(mesh, instance, &outside);
        else if (is_inside || !paged_walk(mesh->paged,
                                          &(PagedWalk){reaches_outside, weigh_page,
                                                       &(Weighing){instance, &outside}, NULL, 0},
                                          &(Error){""}))
            outside.inside = bounds_union(outside.inside, own); // drawing it will report the failure
    }
    return outside;
}

Bounds bulk_find(Scene *scene) {
    if (scene->animator_count > 0 || scene->camera.view_angle != 0) return bounds_empty();
    for (size_t i = 0; i < scene->mesh_count; i++)
        if (scene->meshes[i].paged && scene->meshes[i].kind != PRIMITIVE_POINTS)
            return bounds_empty(); // terrain is the subject
    uint64_t total = 0;
    for (size_t i = 0; i < scene->instance_count; i++) total += shown_count(scene, &scene->instances[i]);
    Vec3 points[SAMPLES];
    size_t count = take_sample(scene, total, points);
    if (count == 0) return bounds_empty();
    Bounds sampled = grow_from_middle(points, count);
    double whole = bounds_diagonal(scene_bounds(scene));
    if (!(bounds_diagonal(sampled) > 0 && whole > least_reach * bounds_diagonal(sampled)))
        return bounds_empty();

    Outside outside = weigh_outside(scene, widened(sampled, 1));
    bool are_few = (outside.count - outside.repeats) * TRIMMED_ONE_IN <= total - outside.repeats;
    bool are_slight = outside.area < most_cover * whole * whole && outside.length < 1.05 * whole;
    if (outside.count == 0 || !are_few || !are_slight || bounds_is_empty(outside.inside) ||
        whole < least_reach * bounds_diagonal(outside.inside))
        return bounds_empty();
    scene_warn(scene,
               "strays lie far outside the framed view: %" PRIu64 " of %" PRIu64
               " primitives, which make the model %.3g times as large",
               outside.count, total, whole / bounds_diagonal(outside.inside));
    return widened(outside.inside, 1e-6); // for the rounding of its outermost vertices
}
