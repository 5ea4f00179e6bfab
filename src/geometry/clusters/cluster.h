// A mesh as the engines see it: small pieces with their own vertices, under a tree of boxes.
//
// A cluster is small enough for its vertices to stay in registers, and compact enough that its box can
// stand for it when culling. Neighbouring clusters repeat the vertices that they share, bit for bit.
#pragma once

#include "scene/mesh.h"

#include <stdatomic.h>

enum {
    CLUSTER_MAX_VERTICES = 64,    // of triangles or lines
    CLUSTER_MAX_PRIMITIVES = 128, // triangles or lines
    CLUSTER_MAX_POINTS = 256,
    CLUSTER_ROW = 16, // arrays are padded to a multiple of this, the widest vector
    CLUSTER_TURNED_WORDS = CLUSTER_MAX_PRIMITIVES / 32,
    NODE_WIDTH = 16,
};

// The arrays that a cluster may have, one 32-bit word for each vertex.
typedef enum {
    COLUMN_X, // floats, always finite. These three come first in every layout
    COLUMN_Y,
    COLUMN_Z,
    COLUMN_NORMAL, // see cluster_pack_normal(). Triangles always have it
    COLUMN_COLOUR, // Pixel
    COLUMN_U0,     // floats
    COLUMN_V0,
    COLUMN_U1,
    COLUMN_V1,
    COLUMN_SOURCE, // the vertex's index in a mesh that deforms
    COLUMN_COUNT
} Column;

enum { COLUMN_ABSENT = -1 };

// Which columns the clusters of a mesh have.
typedef struct {
    int8_t place[COLUMN_COUNT]; // among the columns present, or COLUMN_ABSENT
    int count;
    bool has_point_indices, has_cell_indices; // the mesh has fields there; see cluster_field_indices()
    bool holds_fields; // it is a page's, whose values follow the columns instead: field after field, padded
} ClusterLayout;

// `words` starts on a cache line and holds the primitives, then each column in turn, then any indices into
// fields. Primitives are padded with zeros, and the rest with copies of their last word.
//
// A primitive is one word: its corners' vertices in bytes 0, 1 and 2, and the mesh's hidden_edges in byte 3.
// A line repeats its second vertex as the third. Points have no primitives: each vertex is one.
typedef struct {
    uint32_t *words;
    uint16_t vertex_count, primitive_count;
    float spacing; // of points: how wide each must be, in the mesh's units, for the surface to look closed
} Cluster;

static inline int cluster_padded(int count) { return (count + CLUSTER_ROW - 1) & -CLUSTER_ROW; }
static inline int primitive_corner(uint32_t primitive, int corner) {
    return (int)(primitive >> 8 * corner & 255);
}
static inline uint32_t primitive_hidden_edges(uint32_t primitive) { return primitive >> 24; }

// `place` is from the layout; for x, y and z it is the Column itself.
static inline void *cluster_column(const Cluster *cluster, int place) {
    return cluster->words + cluster_padded(cluster->primitive_count) +
           place * cluster_padded(cluster->vertex_count);
}

// Of triangles, lines or points.
static inline int cluster_cell_count(const Cluster *cluster) {
    return cluster->primitive_count ? cluster->primitive_count : cluster->vertex_count;
}

// The length of `words`, without any values of fields.
static inline size_t cluster_word_count(const Cluster *cluster, const ClusterLayout *layout) {
    return (size_t)cluster_padded(cluster->primitive_count) +
           (size_t)(layout->count + layout->has_point_indices) * cluster_padded(cluster->vertex_count) +
           (size_t)layout->has_cell_indices * cluster_padded(cluster_cell_count(cluster));
}

// Fields stay in their Mesh, in the file's order and types. A cluster only says where its values are: for
// each of its vertices (FIELD_ON_POINTS) or primitives (FIELD_ON_CELLS), an index that serves every field of
// that domain. So ten fields cost one word, a field can be switched or added without building again, and a
// frame that shows none never reads these cache lines. At a coarser level the index is that of a survivor:
// values are never averaged.
static inline uint32_t *cluster_field_indices(const Cluster *cluster, const ClusterLayout *layout,
                                              FieldDomain domain) {
    assert(domain == FIELD_ON_POINTS ? layout->has_point_indices : layout->has_cell_indices);
    return cluster_column(cluster, layout->count + (domain == FIELD_ON_CELLS && layout->has_point_indices));
}

static inline void *cluster_field_values(const Cluster *cluster, const ClusterLayout *layout,
                                         const Field *field) {
    assert(layout->holds_fields);
    return (uint8_t *)cluster_column(cluster, layout->count) +
           (size_t)field->page_offset * (size_t)cluster_padded(cluster->vertex_count);
}

// `element` is one of the cluster's vertices or primitives, as the field's domain has it.
static inline double cluster_field_value(const Cluster *cluster, const ClusterLayout *layout,
                                         const Field *field, int element, int component) {
    if (layout->holds_fields)
        return field_value_among(field, cluster_field_values(cluster, layout, field), (size_t)element,
                                 component);
    return field_value(field, cluster_field_indices(cluster, layout, field->domain)[element], component);
}

// A unit vector as three signed 10-bit fields in steps of 1/511, with x lowest.
static inline uint32_t cluster_pack_normal(float x, float y, float z) {
    return ((uint32_t)lrintf(x * 511) & 1023) | ((uint32_t)lrintf(y * 511) & 1023) << 10 |
           ((uint32_t)lrintf(z * 511) & 1023) << 20;
}

#define NODE_CHILD_IS_CLUSTER 0x80000000U
#define NODE_NO_CONE 2.0F

// The children of one node side by side, so that one vector tests them all. Unused lanes are zero.
typedef struct {
    _Alignas(64) float centre[3][NODE_WIDTH];
    float extent[3][NODE_WIDTH]; // half the box's size, rounded up so that the box holds every vertex
    // Every face's normal lies within some angle of the unit axis, and `cone_sine` is that angle's sine.
    // It is NODE_NO_CONE when the angle reaches 90 degrees, and for lines, points and meshes that deform.
    float cone_axis[3][NODE_WIDTH];
    float cone_sine[NODE_WIDTH];
    uint32_t child[NODE_WIDTH]; // index of a node, or of a cluster with NODE_CHILD_IS_CLUSTER set
    int child_count;
} ClusterNode;

enum { CLUSTER_TREE_MAX_DEPTH = 16 };

// Clusters and the tree over them. nodes[0] is the root; a set without clusters has no nodes.
typedef struct {
    Cluster *clusters;
    ClusterNode *nodes;
    size_t cluster_count, node_count;
    void **blocks; // the allocations that the clusters' words lie in
    size_t block_count;
} ClusterSet;

// The layout with these columns, and nothing of fields.
static inline ClusterLayout cluster_layout(const bool present[COLUMN_COUNT]) {
    ClusterLayout layout = {0};
    for (int column = 0; column < COLUMN_COUNT; column++)
        layout.place[column] = (int8_t)(present[column] ? layout.count++ : COLUMN_ABSENT);
    return layout;
}

// The coarser copies of a mesh; see detail.h.
typedef struct ClusterDetail ClusterDetail;

typedef struct {
    PrimitiveKind kind;
    ClusterLayout layout;
    ClusterSet full;   // every primitive whose corners are finite
    float max_spacing; // the largest of the full clusters' spacings
    // +1 if the triangles form closed, consistently wound shells that all face outward, -1 if they all face
    // inward, and otherwise 0. From outside its bounds, such a mesh shows only one side of its faces.
    int closed_winding;
    bool faceted; // as in Mesh
    // A bit for each triangle of each full cluster, set if it faces into the solid. NULL until a section
    // needs it.
    _Atomic(uint32_t *) turned;
    uint32_t revision;               // of the Mesh that the vertices were last taken from
    _Atomic(ClusterDetail *) detail; // NULL until it is built, which may happen while frames are drawn
} ClusterMesh;
