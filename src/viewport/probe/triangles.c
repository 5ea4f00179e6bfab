#include "viewport/probe/triangles.h"

#include "base/vec.h"
#include "geometry/clusters/cluster.h"
#include "geometry/prepared/snapshot.h"
#include "render/frame/values.h"
#include "render/frame/view.h"
#include "scene/mesh.h"
#include "scene/scene.h"

#include <math.h>

static bool walk_node(const Snapshot *snapshot, const Probe *probe, uint32_t instance, const ClusterSet *set,
                      const ClusterNode *node) {
    const Instance *placed = &snapshot->instances[instance];
    for (int lane = 0; lane < node->child_count; lane++) {
        Vec3 centre = {node->centre[0][lane], node->centre[1][lane], node->centre[2][lane]};
        Vec3 extent = {node->extent[0][lane], node->extent[1][lane], node->extent[2][lane]};
        if (!probe->enters(probe->context, (Bounds){vec3_sub(centre, extent), vec3_add(centre, extent)},
                           &placed->transform))
            continue;
        uint32_t child = node->child[lane];
        if (!(child & NODE_CHILD_IS_CLUSTER) &&
            !walk_node(snapshot, probe, instance, set, &set->nodes[child]))
            return false;
        if (!(child & NODE_CHILD_IS_CLUSTER)) continue;
        ProbedPrimitive primitive = {.instance = instance,
                                     .cluster = &set->clusters[child & ~NODE_CHILD_IS_CLUSTER]};
        for (; primitive.index < primitive.cluster->primitive_count; primitive.index++) {
            values_corners(placed, primitive.cluster, primitive.index, primitive.corners);
            if (!probe->visit(probe->context, &primitive)) return false;
        }
    }
    return true;
}

bool probe_primitives(const Snapshot *snapshot, const Probe *probe) {
    for (uint32_t i = 0; i < snapshot->instance_count; i++) {
        const Instance *instance = &snapshot->instances[i];
        const SnapshotMesh *mesh = &snapshot->meshes[instance->mesh];
        const ClusterSet *set = &mesh->clusters->full;
        if (instance->suspended || mesh->clusters->kind == PRIMITIVE_POINTS || set->node_count == 0) continue;
        if (probe->enters(probe->context, mesh->bounds, &instance->transform) &&
            !walk_node(snapshot, probe, i, set, set->nodes))
            return false;
    }
    return true;
}

// Möller and Trumbore's test. The slack keeps a ray from slipping between neighbours.
double probe_meet(Ray ray, const Vec3 corners[3]) {
    const double slack = 1e-9;
    Vec3 first = vec3_sub(corners[1], corners[0]), second = vec3_sub(corners[2], corners[0]),
         away = vec3_sub(ray.origin, corners[0]);
    Vec3 p = vec3_cross(ray.direction, second), q = vec3_cross(away, first);
    double volume = vec3_dot(first, p), u = vec3_dot(away, p) / volume,
           v = vec3_dot(ray.direction, q) / volume;
    return u >= -slack && v >= -slack && u + v <= 1 + slack ? vec3_dot(second, q) / volume : INFINITY;
}

typedef struct {
    const Snapshot *snapshot;
    uint32_t part;
    Ray ray;
    double least, nearest;
    double start; // of the face itself, which `place` was rounded off
} Wall;

static bool is_near_ray(void *context, Bounds box, const Affine *to_scene) {
    const Wall *wall = context;
    box = bounds_transform(box, to_scene);
    return vec3_length(vec3_cross(vec3_sub(bounds_centre(box), wall->ray.origin), wall->ray.direction)) <=
           0.501 * bounds_diagonal(box);
}

static bool meet_wall(void *context, const ProbedPrimitive *primitive) {
    Wall *wall = context;
    double distance = wall->snapshot->instances[primitive->instance].part == wall->part
                          ? probe_meet(wall->ray, primitive->corners)
                          : INFINITY;
    if (fabs(distance) < fabs(wall->start)) wall->start = distance;
    if (distance > wall->least && distance < wall->nearest) wall->nearest = distance;
    return true;
}

bool probe_wall(const Snapshot *snapshot, uint32_t part, Vec3 *place, Vec3 normal, Vec3 *far_side) {
    Wall wall = {snapshot, part, {*place, vec3_scale(normal, -1)}, INFINITY, INFINITY, INFINITY};
    Probe probe = {is_near_ray, meet_wall, &wall};
    probe_primitives(snapshot, &probe);
    if (!isfinite(wall.start)) return false;
    wall.least = wall.start + 1e-6 * bounds_diagonal(snapshot->bounds);
    probe_primitives(snapshot, &probe);
    *far_side = vec3_add_scaled(*place, wall.ray.direction, wall.nearest);
    *place = vec3_add_scaled(*place, wall.ray.direction, wall.start);
    return isfinite(wall.nearest);
}
