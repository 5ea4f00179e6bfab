#include "render/frame/values.h"

#include "base/memory.h"
#include "geometry/pages/paged_walk.h"

static int vertex_of(const Cluster *cluster, int primitive, int corner) {
    return cluster->primitive_count ? primitive_corner(cluster->words[primitive], corner) : primitive;
}

void values_corners(const Instance *instance, const Cluster *cluster, int primitive, Vec3 corners[3]) {
    for (int i = 0; i < 3; i++)
        corners[i] =
            affine_point(&instance->transform, cluster_vertex(cluster, vertex_of(cluster, primitive, i)));
}

// On a triangle a corner weighs as much as the area opposite it, and on a line as the length.
static void weigh_corners(const Vec3 corners[3], Vec3 place, double weights[3]) {
    for (int i = 0; i < 3; i++)
        weights[i] = vec3_length(
            vec3_cross(vec3_sub(corners[(i + 1) % 3], place), vec3_sub(corners[(i + 2) % 3], place)));
    if (vec3_distance(corners[1], corners[2]) == 0) {
        weights[0] = vec3_distance(place, corners[1]);
        weights[1] = vec3_distance(place, corners[0]);
    }
    double sum = weights[0] + weights[1] + weights[2];
    for (int i = 0; i < 3; i++) weights[i] = sum > 0 ? weights[i] / sum : i == 0;
}

PickedValues values_at(const Snapshot *snapshot, uint32_t instance, const Cluster *cluster, int primitive,
                       Vec3 place) {
    const SnapshotMesh *mesh = &snapshot->meshes[snapshot->instances[instance].mesh];
    const ClusterLayout *layout = &mesh->clusters->layout;
    Vec3 corners[3];
    double weights[3];
    values_corners(&snapshot->instances[instance], cluster, primitive, corners);
    weigh_corners(corners, place, weights);
    int nearest = weights[0] >= fmax(weights[1], weights[2]) ? 0 : weights[1] >= weights[2] ? 1 : 2;
    PickedValues picked = {{0}};
    for (size_t i = 0; i < mesh->field_count && i < COUNT_OF(picked.values); i++) {
        const Field *field = &mesh->fields[i];
        if (field->domain == FIELD_ON_CELLS)
            picked.values[i] = cluster_field_value(cluster, layout, field, primitive, FIELD_MAGNITUDE);
        for (int corner = 0; field->domain == FIELD_ON_POINTS && corner < 3; corner++) {
            double weight = field->categorical ? corner == nearest : weights[corner];
            if (weight > 0)
                picked.values[i] +=
                    weight * cluster_field_value(cluster, layout, field,
                                                 vertex_of(cluster, primitive, corner), FIELD_MAGNITUDE);
        }
    }
    return picked;
}

PickedValues values_of_vertex(const SnapshotMesh *mesh, const Cluster *cluster, int vertex) {
    PickedValues picked = {{0}};
    for (size_t i = 0; i < mesh->field_count && i < COUNT_OF(picked.values); i++) {
        const Field *field = &mesh->fields[i];
        bool has_value = field->domain == FIELD_ON_POINTS || cluster->primitive_count == 0;
        picked.values[i] =
            has_value ? cluster_field_value(cluster, &mesh->clusters->layout, field, vertex, FIELD_MAGNITUDE)
                      : NAN;
    }
    return picked;
}
