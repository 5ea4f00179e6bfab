#include "geometry/prepared/fit.h"

#include "geometry/prepared/shared.h"

// A clip and a turntable are sampled, and the framing's margin takes up what lies between the samples: half a
// step of 15 degrees changes a reach by 1 - cos 7.5, which is under 1%.
enum { MOMENTS = 8, TURNS = 24 };

static double box_reach(Vec3 centre, Vec3 extent, Vec3 direction) {
    return vec3_dot(centre, direction) +
           vec3_dot(extent, (Vec3){fabs(direction.x), fabs(direction.y), fabs(direction.z)});
}

static Vec3 lane_vector(const float rows[3][NODE_WIDTH], int lane) {
    return (Vec3){rows[0][lane], rows[1][lane], rows[2][lane]};
}

// These return the larger of `best` and the reach along `direction`, in the mesh's coordinates.

static double cluster_reach(const Cluster *cluster, Vec3 direction, double best) {
    const float *x = cluster_column(cluster, COLUMN_X), *y = cluster_column(cluster, COLUMN_Y),
                *z = cluster_column(cluster, COLUMN_Z);
    for (int i = 0; i < cluster->vertex_count; i++) {
        double reach = vec3_dot((Vec3){x[i], y[i], z[i]}, direction);
        if (reach > best) best = reach;
    }
    return best;
}

// Visits the children that reach furthest first, until the rest cannot win.
static double node_reach(const ClusterSet *set, const ClusterNode *node, Vec3 direction, double best) {
    double limits[NODE_WIDTH] = {-INFINITY};
    for (int i = 0; i < node->child_count; i++)
        limits[i] = box_reach(lane_vector(node->centre, i), lane_vector(node->extent, i), direction);
    for (;;) {
        int next = 0;
        for (int i = 1; i < node->child_count; i++)
            if (limits[i] > limits[next]) next = i;
        if (!(limits[next] > best)) return best;
        limits[next] = -INFINITY;
        uint32_t child = node->child[next];
        best = child & NODE_CHILD_IS_CLUSTER
                   ? cluster_reach(&set->clusters[child & ~NODE_CHILD_IS_CLUSTER], direction, best)
                   : node_reach(set, &set->nodes[child], direction, best);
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

static double model_reach(const Scene *scene, const PlacedModel *placed, Vec3 direction, double best) {
    for (size_t i = 0; i < placed->count.instances; i++) {
        const Instance *instance = &scene->instances[placed->first.instances + i];
        const Mesh *mesh = &scene->meshes[instance->mesh];
        const ClusterSet *set =
            &placed->model->meshes[instance->mesh - placed->first.meshes].first.clusters.full;
        if (!scene_shows(scene, instance) || set->node_count == 0) continue;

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
        best = along[3] + (mesh->deforms ? deformed_reach(mesh, local, to_beat)
                                         : node_reach(set, set->nodes, local, to_beat));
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

static int moment_count(const FitDef *def) {
    return scene_clip_seconds(def->prepared->scene, def->clip) > 0 ? MOMENTS : 1;
}

static void pose_at_moment(const FitDef *def, int moment) {
    Scene *scene = def->prepared->scene;
    scene_pose(scene, def->clip, scene_clip_seconds(scene, def->clip) * moment / MOMENTS, def->pool);
}

static Vec3 axis_reaches(const PreparedScene *prepared, double sign) {
    return (Vec3){sign * scene_reach(prepared, (Vec3){sign, 0, 0}),
                  sign * scene_reach(prepared, (Vec3){0, sign, 0}),
                  sign * scene_reach(prepared, (Vec3){0, 0, sign})};
}

Camera fit_aim(const FitDef *def, NamedView view) {
    Bounds bounds = bounds_empty();
    for (int moment = 0; moment < moment_count(def); moment++) {
        pose_at_moment(def, moment);
        bounds =
            bounds_union(bounds, (Bounds){axis_reaches(def->prepared, -1), axis_reaches(def->prepared, 1)});
    }
    return framing_aim(bounds, def->prepared->scene->up, view);
}

Camera fit_distance(const FitDef *def, const Camera *camera) {
    FramingDef framing = {scene_reach, def->prepared, def->aspect, def->projection};
    double distance = 0;
    for (int moment = 0; moment < moment_count(def); moment++) {
        pose_at_moment(def, moment);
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
