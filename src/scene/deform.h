// Moving a mesh's vertices: morph targets are blended first, then a skin's joints carry the result.
#pragma once

#include "scene/mesh.h"

// What a morph target adds to each vertex at full weight: x y z, or NULL for nothing.
typedef struct {
    float *positions, *normals;
} MorphTarget;

typedef struct {
    uint32_t joint; // index into the skin; any value if the weight is 0
    float weight;   // relative to the vertex's other weights
} Influence;

// Owns its arrays.
typedef struct {
    float *rest_positions, *rest_normals; // the normals are optional
    MorphTarget *targets;
    size_t target_count;
    Influence *influences; // NULL without a skin
    size_t influences_per_vertex;
} Deformation;

// An Affine narrowed to floats.
typedef struct {
    float columns[4][4]; // x, y, z and 0
} JointMatrix;

JointMatrix joint_matrix(const Affine *a);

typedef struct {
    const double *weights;     // one for each morph target
    const JointMatrix *joints; // each takes a vertex from rest to where that joint alone would put it
    JointMatrix unbound;       // the same for vertices on which no joint has weight
} DeformPose;

// Rewrites the mesh's vertices [begin, end), and returns the box around the finite ones.
Bounds deform_vertices(const Deformation *deformation, const DeformPose *pose, Mesh *mesh, size_t begin,
                       size_t end);

void deformation_release(Deformation *deformation);
