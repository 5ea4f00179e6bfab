#include "geometry/census.h"

#include "base/memory.h"
#include "geometry/pages/paged_walk.h"

// With this many points in a typical cell, hardly one is empty by chance, and few straddle a border.
enum { POINTS_PER_CELL = 12, ROUNDS = 4, LEAST_POINTS = 4 * POINTS_PER_CELL };

// A larger cloud gets larger cells.
enum { MOST_CELLS = 1 << 19 };

// The cells of a grid on the ground that hold a point, as a hash set: a stray would stretch a plain array.
typedef struct {
    uint64_t *keys;
    size_t capacity, count;
    int axes[2];
    double corner[2], sides[2], last[2];
} Footprint;

static void cover(Footprint *footprint, Vec3 point) {
    uint64_t key = 1;
    for (int i = 0; i < 2; i++) {
        double place =
            (vec3_dot(point, vec3_axis(footprint->axes[i], 1)) - footprint->corner[i]) / footprint->sides[i];
        key = key << 31 | (uint64_t)clamp(place, 0, footprint->last[i]);
    }
    size_t slot = (key * 0x9E3779B97F4A7C15U >> 24) % footprint->capacity;
    while (footprint->keys[slot] && footprint->keys[slot] != key)
        slot = slot + 1 < footprint->capacity ? slot + 1 : 0;
    if (footprint->keys[slot] || 4 * footprint->count > 3 * footprint->capacity) return;
    footprint->keys[slot] = key;
    footprint->count++;
}

// One pass over the points. It counts the classes if there is no footprint.
typedef struct {
    Census *census;
    Footprint *footprint;
    Bounds bounds;
    uint64_t count;
    const Affine *transform; // of the cloud at hand
    const Field *classes;    // likewise; may be NULL
} Visit;

static void visit_point(Visit *visit, Vec3 point, double label) {
    point = affine_point(visit->transform, point);
    if (!vec3_is_finite(point)) return;
    visit->count++;
    if (visit->footprint) {
        cover(visit->footprint, point);
        return;
    }
    visit->bounds = bounds_include(visit->bounds, point);
    if (label >= 0 && label < CENSUS_CLASSES) visit->census->classes[(int)label]++;
}

static void visit_page(void *context, const ClusterMesh *page, Vec3 shift) {
    Visit *visit = context;
    for (const Cluster *cluster = page->full.clusters;
         cluster < page->full.clusters + page->full.cluster_count; cluster++)
        for (int i = 0; i < cluster->vertex_count; i++)
            visit_point(visit, vec3_add(cluster_vertex(cluster, i), shift),
                        visit->classes ? cluster_field_value(cluster, &page->layout, visit->classes, i, 0)
                                       : -1);
}

static bool visit_points(const Scene *scene, Visit *visit, Error *error) {
    for (const Instance *instance = scene->instances; instance < scene->instances + scene->instance_count;
         instance++) {
        const Mesh *mesh = &scene->meshes[instance->mesh];
        if (mesh->kind != PRIMITIVE_POINTS || !scene_shows(scene, instance)) continue;
        const Field *classes = visit->classes =
            visit->footprint ? NULL : mesh_find_field(mesh, "classification", FIELD_ON_POINTS);
        visit->transform = &instance->transform;
        PagedWalk walk = {.visit = visit_page, .context = visit};
        if (visit->footprint)
            walk.tolerance = fmin(visit->footprint->sides[0], visit->footprint->sides[1]) / 3;
        if (mesh->paged && !paged_walk(mesh->paged, &walk, error)) return false;
        for (size_t i = 0; i < mesh->primitive_count; i++) {
            size_t vertex = mesh_corner(mesh, i, 0);
            visit_point(visit, vec3_from_floats(mesh->positions + 3 * vertex),
                        classes ? field_value(classes, classes->domain == FIELD_ON_POINTS ? vertex : i, 0)
                                : -1);
        }
    }
    return true;
}

// Each round's area gives the next one's cells, which are made to fit the bounds exactly.
bool census_take(const Scene *scene, Census *census, Error *error) {
    *census = (Census){0};
    Visit first = {.census = census, .bounds = bounds_empty()};
    if (!visit_points(scene, &first, error)) return false;
    Bounds bounds = first.bounds;
    uint64_t count = first.count;
    double cells = fmin((double)count / POINTS_PER_CELL, MOST_CELLS);
    int up = vec3_nearest_axis(scene->up);
    Footprint footprint = {.capacity = (size_t)(6 * cells), .axes = {(up + 1) % 3, (up + 2) % 3}};
    double sizes[2];
    for (int i = 0; i < 2; i++) {
        footprint.corner[i] = vec3_dot(bounds.min, vec3_axis(footprint.axes[i], 1));
        sizes[i] = vec3_dot(bounds_size(bounds), vec3_axis(footprint.axes[i], 1));
    }
    double area = sizes[0] * sizes[1];
    if (count < LEAST_POINTS || !isnormal(area)) return true;
    footprint.keys = memory_array(footprint.capacity, sizeof *footprint.keys);
    if (!footprint.keys) return error_out_of_memory(error);
    bool ok = true;
    for (int round = 0; ok && round < ROUNDS; round++) {
        for (int i = 0; i < 2; i++) {
            footprint.last[i] = clamp(floor(sizes[i] / sqrt(area / cells)) - 1, 0, INT32_MAX - 1);
            footprint.sides[i] = sizes[i] / (footprint.last[i] + 1);
        }
        memset(footprint.keys, 0, footprint.capacity * sizeof *footprint.keys);
        footprint.count = 0;
        ok = visit_points(scene, &(Visit){.footprint = &footprint}, error);
        double before = area;
        area = (double)footprint.count * footprint.sides[0] * footprint.sides[1];
        if (area > 0.8 * before) break;
    }
    free(footprint.keys);
    census->density = (double)count / area;
    return ok;
}
