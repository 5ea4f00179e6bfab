#include "scene/deform.h"

#include <stdlib.h>
#include <string.h>

JointMatrix joint_matrix(const Affine *a) {
    JointMatrix narrow;
    for (int row = 0; row < 3; row++)
        for (int column = 0; column < 4; column++) narrow.m[row][column] = (float)a->m[row][column];
    return narrow;
}

static void add_scaled(float *restrict sum, const float *restrict term, float weight, size_t count) {
    for (size_t i = 0; i < count; i++) sum[i] += weight * term[i];
}

// v = rest + sum of weight(i) * target(i). Normals are not brought back to length 1: refitting the clusters
// does.
static void morph(const Deformation *deformation, const double *weights, Mesh *mesh, size_t begin,
                  size_t end) {
    size_t first = 3 * begin, count = 3 * (end - begin);
    memcpy(mesh->positions + first, deformation->rest_positions + first, count * sizeof(float));
    if (mesh->normals)
        memcpy(mesh->normals + first, deformation->rest_normals + first, count * sizeof(float));
    for (size_t i = 0; i < deformation->target_count; i++) {
        const MorphTarget *target = &deformation->targets[i];
        float weight = (float)weights[i];
        if (weight == 0) continue;
        if (target->positions) add_scaled(mesh->positions + first, target->positions + first, weight, count);
        if (target->normals && mesh->normals)
            add_scaled(mesh->normals + first, target->normals + first, weight, count);
    }
}

// Files' weights seldom add up to exactly 1, and any shortfall would pull the vertex towards the origin.
static JointMatrix blend_joints(const Influence *influences, size_t count, const DeformPose *pose) {
    float total = 0;
    for (size_t i = 0; i < count; i++) total += influences[i].weight;
    if (!(total > 0)) return pose->unbound;
    JointMatrix blend = {0};
    for (size_t i = 0; i < count; i++) {
        if (influences[i].weight == 0) continue;
        const JointMatrix *joint = &pose->joints[influences[i].joint];
        float share = influences[i].weight / total;
        for (int row = 0; row < 3; row++) add_scaled(blend.m[row], joint->m[row], share, 4);
    }
    return blend;
}

// `w` is 1 for a point and 0 for a direction.
static void transform_in_place(const JointMatrix *matrix, float v[3], float w) {
    float x = v[0], y = v[1], z = v[2];
    for (int row = 0; row < 3; row++) {
        const float *m = matrix->m[row];
        v[row] = m[0] * x + m[1] * y + m[2] * z + m[3] * w;
    }
}

Bounds deform_vertices(const Deformation *deformation, const DeformPose *pose, Mesh *mesh, size_t begin,
                       size_t end) {
    morph(deformation, pose->weights, mesh, begin, end);
    Bounds bounds = bounds_empty();
    for (size_t vertex = begin; vertex < end; vertex++) {
        float *position = mesh->positions + 3 * vertex;
        if (deformation->influences) {
            size_t count = deformation->influences_per_vertex;
            JointMatrix blend = blend_joints(deformation->influences + count * vertex, count, pose);
            transform_in_place(&blend, position, 1);
            // Exact for joints that scale evenly, and what authoring tools and GPUs show for the others.
            if (mesh->normals) transform_in_place(&blend, mesh->normals + 3 * vertex, 0);
        }
        Vec3 p = vec3_from_floats(position);
        if (isfinite(p.x + p.y + p.z)) bounds = bounds_include(bounds, p);
    }
    return bounds;
}

void deformation_release(Deformation *deformation) {
    for (size_t i = 0; i < deformation->target_count; i++) {
        free(deformation->targets[i].positions);
        free(deformation->targets[i].normals);
    }
    free(deformation->targets);
    free(deformation->influences);
    free(deformation->rest_positions);
    free(deformation->rest_normals);
    *deformation = (Deformation){0};
}
