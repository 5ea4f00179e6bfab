#include "geometry/prepared/fit.h"

#include "geometry/pages/paged_walk.h"
#include "geometry/prepared/moments.h"
#include "geometry/prepared/shared.h"

// A clip and a turntable are sampled, and the framing's margin takes up what lies between the samples: half a
// step of 15 degrees changes a reach by 1 - cos 7.5, which is under 1%.
enum { TURNS = 24 };

// A search for a mesh's farthest vertex, in its own coordinates.
typedef struct {
    const ClusterSet *set;
    Vec3 direction;
    const Bounds *bulk;     // outside which vertices do not count; NULL if all do
    const Affine *to_model; // whose coordinates that is in
} Reach;

static bool misses_bulk(const Reach *reach, Vec3 centre, Vec3 extent) {
    if (!reach->bulk) return false;
    Bounds box =
        bounds_transform((Bounds){vec3_sub(centre, extent), vec3_add(centre, extent)}, reach->to_model);
    return !bounds_hold((Bounds){vec3_sub(reach->bulk->min, bounds_size(box)), reach->bulk->max}, box.min);
}

static double box_reach(Vec3 centre, Vec3 extent, Vec3 direction) {
    return vec3_dot(centre, direction) +
           vec3_dot(extent, (Vec3){fabs(direction.x), fabs(direction.y), fabs(direction.z)});
}

static Vec3 lane_vector(const float rows[3][NODE_WIDTH], int lane) {
    return (Vec3){rows[0][lane], rows[1][lane], rows[2][lane]};
}

// These return the larger of `best` and the reach along the direction.
static double cluster_reach(const Reach *search, const Cluster *cluster, double best) {
    const float *x = cluster_column(cluster, COLUMN_X), *y = cluster_column(cluster, COLUMN_Y),
                *z = cluster_column(cluster, COLUMN_Z);
    for (int i = 0; i < cluster->vertex_count; i++) {
        Vec3 vertex = {x[i], y[i], z[i]};
        double reach = vec3_dot(vertex, search->direction);
        if (reach > best &&
            (!search->bulk || bounds_hold(*search->bulk, affine_point(search->to_model, vertex))))
            best = reach;
    }
    return best;
}

// Visits the children that reach furthest first, until the rest cannot win.
static double node_reach(const Reach *search, const ClusterNode *node, double best) {
    double limits[NODE_WIDTH] = {-INFINITY};
    for (int i = 0; i < node->child_count; i++)
        limits[i] = box_reach(lane_vector(node->centre, i), lane_vector(node->extent, i), search->direction);
    for (;;) {
        int next = 0;
        for (int i = 1; i < node->child_count; i++)
            if (limits[i] > limits[next]) next = i;
        if (!(limits[next] > best)) return best;
        limits[next] = -INFINITY;
        if (misses_bulk(search, lane_vector(node->centre, next), lane_vector(node->extent, next))) continue;
        uint32_t child = node->child[next];
        best = child & NODE_CHILD_IS_CLUSTER
                   ? cluster_reach(search, &search->set->clusters[child & ~NODE_CHILD_IS_CLUSTER], best)
                   : node_reach(search, &search->set->nodes[child], best);
    }
}

// The clusters of a mesh that deforms follow its pose only when a snapshot is taken.
static double deformed_reach(const Mesh *mesh, Vec3 direction, double best) {
    for (size_t i = 0; i < mesh->vertex_count; i++) {
        double reach = vec3_dot(vec3_from_floats(mesh->positions + 3 * i), direction);
        if (reach > best && isfinite(reach)) best = reach;
    }
    return best;
}

typedef struct {
    Vec3 direction;
    Bounds bulk; // in the mesh's coordinates
    double best;
} PagedReach;

// The boxes of the leaves stand for their vertices, so that framing loads nothing.
static bool may_reach_further(void *context, Bounds box, PageName name) {
    PagedReach *search = context;
    if (!bounds_is_empty(search->bulk)) box = bounds_intersection(box, search->bulk);
    double reach = box_reach(bounds_centre(box), vec3_scale(bounds_size(box), 0.5), search->direction);
    if (bounds_is_empty(box) || !(reach > search->best)) return false;
    if (page_is_real(name)) search->best = reach;
    return !page_is_real(name);
}

static double paged_reach(const Mesh *mesh, const Reach *reach, double best) {
    PagedReach search = {reach->direction, bounds_empty(), best};
    Affine to_mesh;
    if (reach->bulk && affine_invert(reach->to_model, &to_mesh))
        search.bulk = bounds_transform(*reach->bulk, &to_mesh);
    paged_walk(mesh->paged, &(PagedWalk){.enters = may_reach_further, .context = &search}, NULL);
    return search.best;
}

static double model_reach(const Scene *scene, const PlacedModel *placed, Vec3 direction, double best) {
    for (size_t i = 0; i < placed->count.instances; i++) {
        const Instance *instance = &scene->instances[placed->first.instances + i];
        const Mesh *mesh = &scene->meshes[instance->mesh];
        const ClusterSet *set =
            &placed->model->meshes[instance->mesh - placed->first.meshes].first.clusters.full;
        if (!scene_shows(scene, instance) || (set->node_count == 0 && !mesh->paged)) continue;

        // With p = M q + t, direction . p is (M' direction) . q + direction . t, where M' is M transposed.
        Affine transform =
            placed->moved ? affine_multiply(&placed->placement, &instance->transform) : instance->transform;
        double along[4];
        for (int column = 0; column < 4; column++)
            along[column] = vec3_dot(affine_column(&transform, column), direction);
        Vec3 local = {along[0], along[1], along[2]};
        double to_beat = best - along[3];
        if (box_reach(bounds_centre(mesh->bounds), vec3_scale(bounds_size(mesh->bounds), 0.5), local) <
            to_beat)
            continue;
        const Bounds *bulk = &placed->model->bulk;
        Reach search = {set, local, bounds_is_empty(*bulk) ? NULL : bulk, &instance->transform};
        best = along[3] + (mesh->paged     ? paged_reach(mesh, &search, to_beat)
                           : mesh->deforms ? deformed_reach(mesh, local, to_beat)
                                           : node_reach(&search, set->nodes, to_beat));
    }
    return best;
}

static double scene_reach(const void *model, Vec3 direction) {
    const PreparedScene *prepared = model;
    double best = -INFINITY;
    for (size_t i = 0; i < prepared->model_count; i++)
        if (!prepared->models[i].hidden)
            best = model_reach(prepared->scene, &prepared->models[i], direction, best);
    return best;
}

static Vec3 axis_reaches(const PreparedScene *prepared, double sign) {
    return (Vec3){sign * scene_reach(prepared, (Vec3){sign, 0, 0}),
                  sign * scene_reach(prepared, (Vec3){0, sign, 0}),
                  sign * scene_reach(prepared, (Vec3){0, 0, sign})};
}

Camera fit_aim(const FitDef *def, NamedView view) {
    Bounds bounds = bounds_empty();
    Moments moments = moments_of_clip(def->prepared->scene, def->clip);
    for (size_t i = 0; i < moments.count; i++) {
        scene_pose(def->prepared->scene, def->clip, moments.seconds[i], def->pool);
        bounds =
            bounds_union(bounds, (Bounds){axis_reaches(def->prepared, -1), axis_reaches(def->prepared, 1)});
    }
    return framing_aim(bounds, def->prepared->scene->up, view);
}

Camera fit_distance(const FitDef *def, const Camera *camera) {
    FramingDef framing = {scene_reach, def->prepared, def->aspect, def->projection};
    double distance = 0;
    Moments moments = moments_of_clip(def->prepared->scene, def->clip);
    for (size_t i = 0; i < moments.count; i++) {
        scene_pose(def->prepared->scene, def->clip, moments.seconds[i], def->pool);
        for (int turn = 0; turn < (def->all_round ? TURNS : 1); turn++) {
            Camera turned = camera_turned(camera, 2 * PI * turn / TURNS);
            distance = fmax(distance, framing_distance(&turned, &framing));
        }
    }
    // A lone point reaches no further than the rounding of its coordinates.
    return distance > 1e-9 * camera_distance(camera) + 1e-13 * vec3_length(camera->focal_point)
               ? framing_at_distance(camera, distance)
               : *camera;
}
