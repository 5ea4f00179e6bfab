// The leaves share out the points. A page above them has one point of each cell of a grid, whose level is
// chosen so that it has a fraction of its children's points. Those are real points with their own values:
// nothing is averaged. In Morton order cells, pages and clusters are all runs, so nothing is moved either.
#include "geometry/pages/point_tree.h"

#include "base/float4.h"
#include "base/memory.h"
#include "geometry/clusters/spacing.h"
#include "geometry/pages/morton.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

// Smaller pages follow the view more closely, and each costs a draw. A root is one cluster, since thousands
// of blocks may be in sight.
enum { PAGE_POINTS = 16384, ROOT_POINTS = CLUSTER_MAX_POINTS };
enum { FULL = MORTON_NEVER / 3 + 1 }; // as a level: every point
// A level is worth its room if it has this many times fewer points than the next.
static const double least_growth = 2.5;
// In a thinned page a point is at least so many cells wide. The estimate takes its even spread for a random
// one, which needs wider points to look closed.
static const float least_cells_wide = 1.2F, thinned_spacing_scale = 0.75F;

typedef struct {
    size_t begin, end;
    int level;
} Span;

typedef struct {
    const PointTreeDef *def;
    MortonOrder order;
    float most_spacing;
    PageTree *tree;
    Span *spans; // for each node
    size_t node_capacity, span_capacity;
    uint32_t points[PAGE_POINTS]; // of a thinned page
    uint8_t shared[PAGE_POINTS];
    uint32_t starts[PAGE_POINTS + 1]; // of its cells, in the order
} Build;

static size_t count_points(const Build *build, Span span) {
    return span.level == FULL ? span.end - span.begin
                              : morton_count_cells(build->order.shared, span.begin, span.end, span.level);
}

static bool is_worth_thinning(const Build *build, Span span) {
    return (double)count_points(build, span) * least_growth <= (double)(span.end - span.begin);
}

static bool add_node(Build *build, Span span) {
    PageTree *tree = build->tree;
    if (!ARRAY_RESERVE(tree->nodes, build->node_capacity, tree->node_count + 1) ||
        !ARRAY_RESERVE(build->spans, build->span_capacity, tree->node_count + 1))
        return false;
    build->spans[tree->node_count] = span;
    tree->nodes[tree->node_count++] = (PageNode){0};
    return true;
}

// As many as it takes for each to fit in a page.
static bool add_nodes(Build *build, Span span) {
    if (span.end - span.begin <= ROOT_POINTS || !is_worth_thinning(build, span)) span.level = FULL;
    if (count_points(build, span) <= PAGE_POINTS) return add_node(build, span);
    size_t cut = morton_cut(build->order.shared, span.begin, span.end);
    return add_nodes(build, (Span){span.begin, cut, span.level}) &&
           add_nodes(build, (Span){cut, span.end, span.level});
}

static Span finer(const Build *build, Span span) {
    double enough = least_growth * (double)count_points(build, span);
    do span.level++;
    while (span.level < FULL && (double)count_points(build, span) < enough);
    return span;
}

static Span root_span(const Build *build) {
    Span span = {0, build->order.count, FULL};
    if (span.end <= ROOT_POINTS) return span;
    for (span.level = 0;
         span.level + 1 < FULL && count_points(build, (Span){0, span.end, span.level + 1}) <= ROOT_POINTS;)
        span.level++;
    return span;
}

enum { CANDIDATES = 4 };
static uint32_t candidate(const MortonOrder *order, size_t begin, size_t end, size_t number) {
    return order->points[begin + (end - begin) * (2 * number + 1) / (2 * (size_t)CANDIDATES)];
}

// Of a few from all over the cell, the nearest to its middle, so that the chosen points are evenly spread.
static uint32_t choose_point(const Build *build, size_t begin, size_t end, float per_cell) {
    const MortonOrder *order = &build->order;
    if (end - begin == 1) return order->points[begin];
    Float4 corner = {(float)order->corner.x, (float)order->corner.y, (float)order->corner.z, 0};
    uint32_t chosen = order->points[begin];
    float least = INFINITY;
    for (size_t i = 0; i < CANDIDATES; i++) {
        uint32_t point = candidate(order, begin, end, i);
        Float4 place = float4_min(
            (float4_from_xyz(build->def->cloud->positions + 3 * (size_t)point) - corner) * per_cell,
            float4_all(1 << 30));
        Float4 away = place - __builtin_convertvector(__builtin_convertvector(place, Int4), Float4) - 0.5F;
        float square = float4_dot(away, away);
        chosen = square < least ? point : chosen;
        least = float_min(square, least);
    }
    return chosen;
}

static PointRun thin(Build *build, Span span, float cell) {
    const uint8_t *shared = build->order.shared;
    uint32_t *starts = build->starts;
    size_t count = morton_list_cells(shared, span.begin, span.end, span.level, starts);
    enum { AHEAD = 8 };
    for (size_t i = 0; i < count; i++) {
        for (size_t k = 0; i + AHEAD < count && k < CANDIDATES; k++)
            __builtin_prefetch(
                build->def->cloud->positions +
                3 * (size_t)candidate(&build->order, starts[i + AHEAD], starts[i + AHEAD + 1], k));
        build->shared[i] = shared[starts[i]];
        build->points[i] = choose_point(build, starts[i], starts[i + 1], 1 / cell);
    }
    return (PointRun){build->def->cloud,       build->points,       build->shared,        count,
                      least_cells_wide * cell, build->most_spacing, thinned_spacing_scale};
}

static bool build_node(Build *build, size_t index, Error *error) {
    const PointTreeDef *def = build->def;
    PageTree *tree = build->tree;
    Span span = build->spans[index];
    PageNode node = {.first_child = (uint32_t)tree->node_count};
    PointRun run = {def->cloud,
                    build->order.points + span.begin,
                    build->order.shared + span.begin,
                    span.end - span.begin,
                    0,
                    build->most_spacing,
                    1};
    if (span.level != FULL) {
        node.coarseness = (float)clamp(ldexp(build->order.side, -span.level), FLT_MIN, FLT_MAX / 2);
        run = thin(build, span, node.coarseness);
        if (!add_nodes(build, finer(build, span))) return error_out_of_memory(error);
        node.child_count = (uint32_t)tree->node_count - node.first_child;
    }
    size_t size;
    uint8_t *bytes = point_page_pack(def->format, &run, &node, &size);
    if (!bytes) return error_out_of_memory(error);
    tree->nodes[index] = node;
    if (!def->sink(def->context, (uint32_t)index, bytes, size, error)) return false;
    if (progress_cancelled(def->progress)) return error_set(error, "cancelled");

    // Depth first, while the points are in the cache.
    for (size_t child = node.first_child; child < node.first_child + node.child_count; child++) {
        if (!build_node(build, child, error)) return false;
        PageNode *own = &tree->nodes[index];
        page_node_set_bounds(own, bounds_union(page_node_bounds(own), page_node_bounds(&tree->nodes[child])));
        own->spacing = float_max(own->spacing, tree->nodes[child].spacing);
    }
    return true;
}

static PointRun whole_run(const Mesh *cloud, const MortonOrder *order, float most_spacing) {
    return (PointRun){cloud, order->points, order->shared, order->count, 0, most_spacing, 1};
}

bool point_tree_build(const PointTreeDef *def, PageTree *tree, Error *error) {
    Build *build = memory_zeroed(1, sizeof *build);
    if (!build) return error_out_of_memory(error);
    build->def = def;
    build->tree = tree;
    bool ok = morton_sort(&build->order, def->cloud->positions, def->cloud->vertex_count) ||
              error_out_of_memory(error);
    if (ok && build->order.count > 0) {
        PointRun all = whole_run(def->cloud, &build->order, INFINITY);
        build->most_spacing = SPACING_MOST_OVER_TYPICAL * point_run_typical_spacing(&all);
        ok = (add_node(build, root_span(build)) || error_out_of_memory(error)) && build_node(build, 0, error);
    }
    morton_release(&build->order);
    free(build->spans);
    free(build);
    return ok;
}

Page *point_page_create(const Mesh *cloud, const PointFormat *format, float most_spacing, Error *error) {
    MortonOrder order;
    Page *page = NULL;
    uint8_t *bytes = NULL;
    size_t size = 0;
    if (morton_sort(&order, cloud->positions, cloud->vertex_count)) {
        PointRun all = whole_run(cloud, &order, most_spacing);
        bytes = point_page_pack(format, &all, &(PageNode){0}, &size);
    }
    if (bytes)
        page = point_page_unpack(format, bytes, size, error);
    else
        error_out_of_memory(error);
    free(bytes);
    morton_release(&order);
    return page;
}
