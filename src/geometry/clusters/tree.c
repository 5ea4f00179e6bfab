// A bounding volume hierarchy, built from the top by cuts across the longest axis. They fall at whole
// multiples of a full subtree, so nearly every node is full, and a node's index follows from the counts
// alone: subtrees can be built in parallel, with the same result. Clusters are of about one size, which
// leaves little for the surface area heuristic to gain.
#include "geometry/clusters/tree.h"

#include "base/memory.h"

#include <float.h>

// The building of one node.
typedef struct {
    const Hull *hulls;
    TreeItem *items;
    ClusterNode *nodes;
    size_t index, begin, end; // the node's, and its items
    Hull children[NODE_WIDTH];
} NodeJob;

Box cluster_box(const Cluster *cluster) {
    Box box = {0};
    for (int axis = 0; axis < 3; axis++) {
        const float *column = cluster_column(cluster, axis);
        Box lanes = box_empty();
        for (int i = 0; i < cluster->vertex_count; i += 4)
            lanes = box_include(lanes, float4_load(column + i));
        box.min[axis] =
            float_min(float_min(lanes.min[0], lanes.min[1]), float_min(lanes.min[2], lanes.min[3]));
        box.max[axis] = float_max(float4_largest(lanes.max), lanes.max[3]);
    }
    return box;
}

Box node_box(const ClusterNode *node, int lane) {
    Float4 centre = {node->centre[0][lane], node->centre[1][lane], node->centre[2][lane], 0};
    Float4 extent = {node->extent[0][lane], node->extent[1][lane], node->extent[2][lane], 0};
    return (Box){float4_max(centre - extent, float4_all(-FLT_MAX)),
                 float4_min(centre + extent, float4_all(FLT_MAX))};
}

void node_set_box(ClusterNode *node, int lane, Box box) {
    Float4 centre = box_centre(box);
    // The subtraction and the product each round by half an epsilon at most, which the factor outweighs.
    Float4 extent = float4_max(box.max - centre, centre - box.min) * (1 + 2 * FLT_EPSILON);
    for (int axis = 0; axis < 3; axis++) {
        node->centre[axis][lane] = centre[axis];
        node->extent[axis][lane] = float_min(extent[axis], FLT_MAX);
    }
}

Float4 cone_from_cosine(Float4 axis, float cosine) {
    // The margin is for rounding. Near 90 degrees a cone culls nothing, and its sine no longer tells its
    // angle.
    cosine -= 1e-5F;
    if (cosine < 0.05F || float4_dot(axis, axis) == 0) return HULL_NO_CONE;
    axis[3] = sqrtf(1 - cosine * cosine);
    return axis;
}

static Float4 cone_around(const Hull *hulls, int count) {
    Box axes = box_empty();
    for (int i = 0; i < count; i++) {
        if (hulls[i].cone[3] == NODE_NO_CONE) return HULL_NO_CONE;
        axes = box_include(axes, hulls[i].cone);
    }
    Float4 axis = float4_normalize(box_centre(axes));
    float least = 1;
    for (int i = 0; i < count; i++) {
        // The cosine of the sum of two angles: between the axes, and the child's own.
        float cosine = float4_dot(axis, hulls[i].cone),
              sine = float4_length(float4_cross(axis, hulls[i].cone));
        float own_sine = hulls[i].cone[3];
        least = float_min(least, cosine <= 0 ? 0 : cosine * sqrtf(1 - own_sine * own_sine) - sine * own_sine);
    }
    return cone_from_cosine(axis, least);
}

// Quickselect (Hoare, 1961).
void tree_cut(TreeItem *items, size_t count, size_t cut) {
    assert(cut < count);
    Box box = box_empty();
    for (size_t i = 0; i < count; i++) box = box_include(box, items[i].centre);
    int axis = float4_largest_axis(box_size(box));
    ptrdiff_t low = 0, high = (ptrdiff_t)count - 1, wanted = (ptrdiff_t)cut;
    while (low < high) {
        float pivot = items[low + (high - low) / 2].centre[axis];
        ptrdiff_t i = low, j = high;
        while (i <= j) {
            while (items[i].centre[axis] < pivot) i++;
            while (items[j].centre[axis] > pivot) j--;
            if (i > j) break;
            TreeItem swapped = items[i];
            items[i++] = items[j];
            items[j--] = swapped;
        }
        if (wanted <= j)
            high = j;
        else if (wanted >= i)
            low = i;
        else
            break;
    }
}

static void cut_into_runs(TreeItem *items, size_t count, size_t run) {
    if (count <= run || run == 1) return;
    size_t cut = (count + run - 1) / run / 2 * run;
    tree_cut(items, count, cut);
    cut_into_runs(items, cut, run);
    cut_into_runs(items + cut, count - cut, run);
}

// The most clusters under one child of a node over `count`.
static size_t child_run(size_t count) {
    size_t run = 1;
    while (run * NODE_WIDTH < count) run *= NODE_WIDTH;
    return run;
}

static size_t count_nodes(size_t count) {
    size_t run = child_run(count), rest = count % run;
    return 1 + (run > 1 ? count / run * count_nodes(run) : 0) + (rest > 1 ? count_nodes(rest) : 0);
}

static Hull build_node(NodeJob *job, Pool *pool);

static void build_lane(void *context, size_t lane, int worker) {
    (void)worker;
    NodeJob *job = context;
    size_t run = child_run(job->end - job->begin), first = job->begin + lane * run;
    size_t last = job->end - first < run ? job->end : first + run;
    uint32_t *child = &job->nodes[job->index].child[lane];
    if (last - first == 1) {
        *child = (uint32_t)first | NODE_CHILD_IS_CLUSTER;
        job->children[lane] = job->hulls[job->items[first].index];
    } else {
        *child = (uint32_t)(job->index + 1 + lane * count_nodes(run));
        job->children[lane] = build_node(&(NodeJob){.hulls = job->hulls,
                                                    .items = job->items,
                                                    .nodes = job->nodes,
                                                    .index = *child,
                                                    .begin = first,
                                                    .end = last},
                                         NULL);
    }
}

static Hull build_node(NodeJob *job, Pool *pool) {
    size_t count = job->end - job->begin, run = child_run(count);
    ClusterNode *node = memset(&job->nodes[job->index], 0, sizeof *node);
    node->child_count = (int)((count + run - 1) / run);
    assert(node->child_count >= 1 && node->child_count <= NODE_WIDTH);
    cut_into_runs(job->items + job->begin, count, run);
    pool_run(pool, (size_t)node->child_count, build_lane, job);
    Box box = box_empty();
    for (int lane = 0; lane < node->child_count; lane++) {
        const Hull *child = &job->children[lane];
        node_set_box(node, lane, child->box);
        for (int axis = 0; axis < 3; axis++) node->cone_axis[axis][lane] = child->cone[axis];
        node->cone_sine[lane] = child->cone[3];
        box = box_union(box, node_box(node, lane));
    }
    return (Hull){box, cone_around(job->children, node->child_count)};
}

bool tree_build(ClusterSet *set, const Hull *hulls, uint32_t *origins, Pool *pool) {
    size_t count = set->cluster_count;
    if (count == 0) return true;
    NodeJob root = {.hulls = hulls, .end = count, .items = memory_array(count, sizeof(TreeItem))};
    root.nodes = set->nodes = memory_aligned(count_nodes(count), sizeof(ClusterNode));
    Cluster *unsorted = memory_copy(set->clusters, count, sizeof(Cluster));
    bool ok = root.items && root.nodes && unsorted;
    if (ok) {
        for (size_t i = 0; i < count; i++) root.items[i] = (TreeItem){box_centre(hulls[i].box), (uint32_t)i};
        build_node(&root, pool);
        set->node_count = count_nodes(count);
        for (size_t i = 0; i < count; i++) {
            set->clusters[i] = unsorted[root.items[i].index];
            if (origins) origins[i] = root.items[i].index;
        }
    }
    free(root.items);
    free(unsorted);
    return ok;
}
