#include "scene/deform.h"

#include "base/float4.h"

#include <stdlib.h>
#include <string.h>

JointMatrix joint_matrix(const Affine *a) {
    JointMatrix narrow = {0};
    for (int row = 0; row < 3; row++)
        for (int column = 0; column < 4; column++) narrow.columns[column][row] = (float)a->m[row][column];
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

typedef struct {
    Float4 columns[4];
} Blend;

static inline Blend blend_add(Blend blend, const JointMatrix *joint, float share) {
    for (int i = 0; i < 4; i++) blend.columns[i] += share * float4_load(joint->columns[i]);
    return blend;
}

// Files' weights seldom add up to exactly 1, and any shortfall would pull the vertex towards the origin.
static inline Blend blend_joints(const Influence *influences, size_t count, const DeformPose *pose) {
    static const JointMatrix nothing; // for a weight of 0, since a branch on that cannot be predicted
    Blend blend = {0};
    float total = 0;
    for (size_t i = 0; i < count; i++) total += influences[i].weight;
    if (!(total > 0)) return blend_add(blend, &pose->unbound, 1);
    float per_total = 1 / total;
    for (size_t i = 0; i < count; i++) {
        bool has_weight = influences[i].weight != 0;
        const JointMatrix *const choices[2] = {&nothing, pose->joints + influences[i].joint * has_weight};
        blend = blend_add(blend, choices[has_weight], influences[i].weight * per_total);
    }
    return blend;
}

static inline Float4 blend_direction(Blend blend, const float v[3]) {
    return blend.columns[0] * v[0] + blend.columns[1] * v[1] + blend.columns[2] * v[2];
}

// `from` may be the mesh's own arrays. `count` is that of each vertex's influences, and mostly a constant.
__attribute__((always_inline)) static inline Box skin(const Influence *influences, size_t count,
                                                      const DeformPose *pose, MorphTarget from, Mesh *mesh,
                                                      size_t begin, size_t end) {
    float *positions = mesh->positions, *normals = mesh->normals;
    Box box = box_empty();
    for (size_t vertex = begin; vertex < end; vertex++) {
        Blend blend = blend_joints(influences + count * vertex, count, pose);
        Float4 position = blend_direction(blend, from.positions + 3 * vertex) + blend.columns[3];
        memcpy(positions + 3 * vertex, &position, sizeof(float[3]));
        if (float4_is_finite(position)) box = box_include(box, position);
        if (!normals) continue;
        // Exact for joints that scale evenly, and what authoring tools and GPUs show for the others.
        Float4 normal = blend_direction(blend, from.normals + 3 * vertex);
        memcpy(normals + 3 * vertex, &normal, sizeof(float[3]));
    }
    return box;
}

Bounds deform_vertices(const Deformation *deformation, const DeformPose *pose, Mesh *mesh, size_t begin,
                       size_t end) {
    enum { USUAL_INFLUENCES = 4 };
    const Influence *influences = deformation->influences;
    MorphTarget from = {deformation->rest_positions, deformation->rest_normals};
    if (deformation->target_count > 0 || !influences) {
        morph(deformation, pose->weights, mesh, begin, end);
        from = (MorphTarget){mesh->positions, mesh->normals};
    }
    Box box = box_empty();
    if (influences && deformation->influences_per_vertex == USUAL_INFLUENCES)
        box = skin(influences, USUAL_INFLUENCES, pose, from, mesh, begin, end);
    else if (influences)
        box = skin(influences, deformation->influences_per_vertex, pose, from, mesh, begin, end);
    for (size_t vertex = begin; !influences && vertex < end; vertex++) {
        Float4 position = float4_from_xyz(mesh->positions + 3 * vertex);
        if (float4_is_finite(position)) box = box_include(box, position);
    }
    return (Bounds){{box.min[0], box.min[1], box.min[2]}, {box.max[0], box.max[1], box.max[2]}};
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
