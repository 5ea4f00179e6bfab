// Meshes of known shape, and ways to read clusters back, for the tests of clusters.
#pragma once

#include "geometry/clusters/build.h"

// Closed and facing outward, around the z axis with radii 1 and 0.4. It has 2 * around * across triangles.
Mesh surface_torus(int around, int across);
Vec3 surface_torus_normal(Vec3 position);
// The unit square in z = 0, facing +z, with 2 * cells * cells triangles.
Mesh surface_grid(int cells);
// Closed and facing outward: a regular polygon of radius 1 from z = 0 to z = 1, with `rows` rows of quads a
// side.
Mesh surface_prism(int sides, int rows);

// These change a mesh that has only positions and indices.
void surface_flip(Mesh *mesh, size_t triangle);
void surface_append(Mesh *mesh, Mesh other, Vec3 offset); // releases `other`
void surface_make_soup(Mesh *mesh);
void surface_make_points(Mesh *mesh);

ClusterMesh must_build_clusters(Mesh *mesh, int threads);

Vec3 cluster_vertex_position(const Cluster *cluster, int vertex);
Vec3 cluster_vertex_normal(const ClusterLayout *layout, const Cluster *cluster, int vertex);
uint32_t cluster_vertex_bits(const ClusterLayout *layout, const Cluster *cluster, Column column, int vertex);
// Of unit length, or zero.
Vec3 cluster_face_normal(const Cluster *cluster, int triangle);

// Checks all that cluster.h promises of limits, padding, boxes and cones.
void assert_cluster_set_valid(const ClusterSet *set, PrimitiveKind kind, const ClusterLayout *layout);
void assert_cluster_sets_equal(const ClusterSet *a, const ClusterSet *b, const ClusterLayout *layout);
