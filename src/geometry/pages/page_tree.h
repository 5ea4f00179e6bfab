// The hierarchy of a mesh that need not fit in memory. Each node has a page, which stands in for the pages of
// its children: where they are too fine to matter, and until they have arrived. The nodes are always in
// memory, and the pages come and go. A page depends on nothing but its node, so it can be dropped at any
// time.
#pragma once

#include "base/error.h"
#include "base/progress.h"
#include "geometry/pages/page.h"

typedef struct {
    float min[3], max[3];     // around its page and all beneath it, relative to the tree's origin
    float coarseness;         // the size of the detail that its page lacks, as a length; 0 for a leaf
    float spacing;            // of points: the largest here and beneath. Of terrain: the size of its cells
    uint32_t primitive_count; // in its page
    uint32_t first_child, child_count; // children follow each other, later than their parent
} PageNode;

static inline Bounds page_node_bounds(const PageNode *node) {
    return (Bounds){vec3_from_floats(node->min), vec3_from_floats(node->max)};
}

static inline void page_node_set_bounds(PageNode *node, Bounds bounds) {
    vec3_to_floats(bounds.min, node->min);
    vec3_to_floats(bounds.max, node->max);
}

typedef struct Pager Pager;

typedef struct PageTree {
    PageNode *nodes; // the first is the root
    size_t node_count;
    Vec3 origin;                // in the file's coordinates
    ClusterMesh shape;          // the kind and the layout of its pages, without clusters
    size_t bytes_per_primitive; // in a page, about
    bool is_additive; // as in COPC: a page's points are drawn with those of its children, not instead

    // Makes a node's page. Any number of threads may call it at once. NULL on failure.
    Page *(*load)(const struct PageTree *tree, uint32_t node, Progress *progress, Error *error);
    void *source; // for that
    Pager *pager;
    Page **resident; // for each node; the pager's
} PageTree;

typedef struct {
    const PageTree *tree;
    uint32_t node;
} PageName;

static inline const PageNode *page_node(PageName name) { return &name.tree->nodes[name.node]; }

// Whether its page has primitives of the full mesh.
static inline bool page_is_real(PageName name) {
    return name.tree->is_additive || page_node(name)->child_count == 0;
}

// How a drape that lies in pages is laid over a mesh; see drape.h.
typedef struct {
    const struct Drape *drape;       // NULL for none
    Affine from_uvs, from_positions; // to its pixels
} Draping;

// What a Mesh's `paged` is the start of: a tree for each block of the file.
typedef struct {
    Paged paged;
    Vec3 origin; // of the mesh, in the file's coordinates
    const PageTree **trees;
    size_t tree_count;
    uint64_t boundary_edges; // of terrain
    Draping draping;
    Paged *keeper; // a reference to what owns the trees
} PagedMesh;

static inline const PagedMesh *paged_mesh(const Paged *paged) { return (const PagedMesh *)paged; }

// In the mesh's coordinates.
static inline Bounds paged_node_bounds(const PagedMesh *mesh, PageName name) {
    Vec3 shift = vec3_sub(name.tree->origin, mesh->origin);
    Bounds box = page_node_bounds(page_node(name));
    return (Bounds){vec3_add(box.min, shift), vec3_add(box.max, shift)};
}

// From a tree's coordinates to the scene's, for an instance of the mesh.
static inline Affine paged_tree_transform(const PagedMesh *mesh, const PageTree *tree,
                                          const Affine *instance) {
    Affine shift = affine_translation(vec3_sub(tree->origin, mesh->origin));
    return affine_multiply(instance, &shift);
}
