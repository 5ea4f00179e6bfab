// Built from the top by cuts at whole multiples of a full subtree, so that nearly every node is full.
#include "render/clusters/tree.h"

#include "base/memory.h"

#include <float.h>

typedef struct {
    const Hull *hulls;
    TreeItem *items;
    ClusterNode *nodes;
    size_t node_count;
} TreeBuilder;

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

// Hoare's selection.
void tree_cut(TreeItem *items, size_t count, size_t cut) {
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
    if (count <= run) return;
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

static Hull add_node(TreeBuilder *builder, size_t begin, size_t end) {
    ClusterNode *node = &builder->nodes[builder->node_count++];
    memset(node, 0, sizeof *node);
    size_t run = child_run(end - begin);
    cut_into_runs(builder->items + begin, end - begin, run);
    Hull children[NODE_WIDTH];
    Box box = box_empty();
    for (size_t first = begin; first < end; first += run) {
        size_t last = end - first < run ? end : first + run;
        int lane = node->child_count++;
        bool is_cluster = last - first == 1;
        node->child[lane] =
            is_cluster ? (uint32_t)first | NODE_CHILD_IS_CLUSTER : (uint32_t)builder->node_count;
        children[lane] =
            is_cluster ? builder->hulls[builder->items[first].index] : add_node(builder, first, last);
        node_set_box(node, lane, children[lane].box);
        for (int axis = 0; axis < 3; axis++) node->cone_axis[axis][lane] = children[lane].cone[axis];
        node->cone_sine[lane] = children[lane].cone[3];
        box = box_union(box, node_box(node, lane));
    }
    return (Hull){box, cone_around(children, node->child_count)};
}

bool tree_build(ClusterSet *set, const Hull *hulls, uint32_t *origins) {
    size_t count = set->cluster_count;
    if (count == 0) return true;
    TreeBuilder builder = {.hulls = hulls, .items = memory_array(count, sizeof(TreeItem))};
    builder.nodes = set->nodes = memory_aligned(count_nodes(count), sizeof(ClusterNode));
    Cluster *unsorted = memory_copy(set->clusters, count, sizeof(Cluster));
    bool ok = builder.items && builder.nodes && unsorted;
    if (ok) {
        for (size_t i = 0; i < count; i++)
            builder.items[i] = (TreeItem){box_centre(hulls[i].box), (uint32_t)i};
        add_node(&builder, 0, count);
        set->node_count = builder.node_count;
        for (size_t i = 0; i < count; i++) {
            set->clusters[i] = unsorted[builder.items[i].index];
            if (origins) origins[i] = builder.items[i].index;
        }
    }
    free(builder.items);
    free(unsorted);
    return ok;
}
