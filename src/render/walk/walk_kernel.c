#include "render/tile/loans.h"
#include "render/walk/sieve.h"

#include "render/tile/depth_test.h"

// Boxes grow by this share of their distance, which covers the rounding of their vertices' transformation.
#define ROUNDING_SLACK 2e-6F
// Snapping can turn over a triangle that is seen nearly edge on, so cones must face away by this much more.
#define CONE_SLACK 0.03F
// In pixels, for snapping.
#define SNAP_SLACK (1.0F / 64)

// A mesh of no more clusters is likely to be in the cache.
enum { CACHED_CLUSTERS = 32 };

// A plane through one side of the tile, in the mesh's coordinates about the pivot. Inside is positive.
typedef struct {
    float normal[3], reach[3]; // the second is the first's absolute values
    float offset;
} Side;

typedef struct {
    Tile *tile;
    ClusterVisitor *visit;
    void *context;
    bool tests_occlusion;

    const Draw *draw;
    uint32_t rank;
    int side_count;                  // the tile's four, and then any cuts of points
    Side sides[4 + MAX_CUTS], depth; // `depth` gives view space's z
    float margin;                    // pixels by which any primitive may reach beyond its vertices

    const ClusterSet *set;
    const DetailRange *ranges; // NULL to take every cluster
    float max_spacing;
    const Cluster *waiting; // found, and on its way from memory; may be NULL
} Walk;

// What is known of a node's children in this tile.
typedef struct {
    int32_t left[NODE_WIDTH], top[NODE_WIDTH], right[NODE_WIDTH], bottom[NODE_WIDTH]; // pixels, inclusive
    float nearest[NODE_WIDTH];                                                        // as a nearness
    int32_t keys[NODE_WIDTH]; // distinct, and lower for what is nearer
} Children;

// The plane along * (x or y) + w * (z in perspective, or else 1) of view space.
static Side side_of(const Walk *walk, int axis, float along, float w) {
    const Draw *draw = walk->draw;
    float forward = walk->tile->lens.orthographic ? 0 : w;
    Side side = {.offset = along * draw->offset[axis] + forward * draw->offset[2] + (w - forward)};
    for (int i = 0; i < 3; i++) {
        side.normal[i] = along * draw->to_view[axis][i] + forward * draw->to_view[2][i];
        side.reach[i] = fabsf(side.normal[i]);
    }
    return side;
}

static void begin_draw(Walk *walk, uint32_t rank) {
    const Tile *tile = walk->tile;
    const Lens *lens = &tile->lens;
    const Draw *draw = walk->draw = draw_list_at(tile->frame->draws, rank);
    walk->rank = rank;
    // Lines and points light the pixel that they pass through, and points ignore the samples' offsets.
    walk->margin = draw->drawn_as == PRIMITIVE_TRIANGLES ? SNAP_SLACK : 1.25F + draw->point_size / 2;
    if (tile->plane_count > 1) walk->margin += (float)SAMPLE_REACH / SUBPIXELS;
    float margin = walk->margin;
    walk->sides[0] = side_of(walk, 0, lens->scale, lens->centre_x + margin);
    walk->sides[1] = side_of(walk, 0, -lens->scale, (float)(tile->width - 1) + margin - lens->centre_x);
    walk->sides[2] = side_of(walk, 1, lens->scale, lens->centre_y + margin);
    walk->sides[3] = side_of(walk, 1, -lens->scale, (float)(tile->height - 1) + margin - lens->centre_y);
    walk->depth = side_of(walk, 2, 1, 0);
    walk->side_count = 4;
    for (int i = 0; draw->drawn_as == PRIMITIVE_POINTS && i < tile->frame->cut_count; i++) {
        Section cut = cut_in_mesh(tile->frame, draw, tile->frame->cuts[i]);
        Side *side = &walk->sides[walk->side_count++];
        double offset = cut.offset - vec3_dot(cut.normal, vec3_from_floats(draw->pivot));
        side->offset = (float)(offset + (fabs(offset) + fabs(cut.offset)) * ROUNDING_SLACK);
        vec3_to_floats(vec3_scale(cut.normal, -1), side->normal);
        for (int axis = 0; axis < 3; axis++) side->reach[axis] = fabsf(side->normal[axis]);
    }
}

INLINE Vectors load_vectors(const float rows[3][NODE_WIDTH], int first) {
    return (Vectors){floats_load(rows[0] + first), floats_load(rows[1] + first),
                     floats_load(rows[2] + first)};
}

// All normals lie within an angle of the axis. The faces are seen from behind if every line of sight into
// the box lies within the rest of a right angle of it.
INLINE Mask faces_away(const Walk *walk, const ClusterNode *node, int first, Vectors centre, Vectors extent) {
    Vectors axis = load_vectors(node->cone_axis, first);
    Floats sine = floats_load(node->cone_sine + first) + CONE_SLACK;
    float side = (float)walk->draw->hidden_side;
    if (walk->tile->lens.orthographic)
        return floats_less(sine, vectors_along(axis, walk->draw->forward) * side);
    Floats least_along = vectors_dot(axis, centre) * side - vectors_dot(vectors_abs(axis), extent);
    return floats_less(sine * vectors_length(vectors_add(vectors_abs(centre), extent)), least_along);
}

// The first and last pixel that boxes can cover along one axis of the tile. In perspective, a point's x / z
// differs from the centre's by (dx - slope * dz) / z, which is largest at a corner and at the least depth.
INLINE void cover_along(const Walk *walk, int axis, Vectors centre, Vectors extent, Floats depth,
                        Floats nearest, Floats margin, Ints ends[2]) {
    const Lens *lens = &walk->tile->lens;
    const float *row = walk->draw->to_view[axis], *depth_row = walk->draw->to_view[2];
    Floats middle = vectors_along(centre, row) + walk->draw->offset[axis];
    Vectors stretch = vectors_of(row);
    if (!lens->orthographic) {
        middle = middle / depth;
        stretch = vectors_scale(vectors_add_scaled(stretch, vectors_of(depth_row), -middle), nearest);
    }
    Floats radius = vectors_dot(vectors_abs(stretch), extent) * lens->scale + margin;
    middle = middle * lens->scale + (axis ? lens->centre_y : lens->centre_x);
    float size = (float)(axis ? walk->tile->height : walk->tile->width);
    // Rounding half a pixel further in gives the ceiling and the floor. NaN gives the whole tile.
    ends[0] = ints_round(floats_clamp(middle - radius + 0.499F, 0, size));
    ends[1] = -ints_round(floats_clamp(0.499F - (middle + radius), 1 - size, 1));
}

// Returns the lanes that may be seen, leaving aside what hides them.
INLINE uint32_t test_children(const Walk *walk, const ClusterNode *node, int first, Children *children) {
    const Draw *draw = walk->draw;
    const Tile *tile = walk->tile;
    Vectors centre = vectors_sub(load_vectors(node->centre, first), vectors_of(draw->pivot));
    Vectors extent = load_vectors(node->extent, first);
    extent = vectors_add_scaled(extent, vectors_add(vectors_abs(centre), extent), floats_of(ROUNDING_SLACK));

    Floats depth = vectors_along(centre, walk->depth.normal) + walk->depth.offset;
    Floats half_depth = vectors_along(extent, walk->depth.reach);
    Floats least_inside = depth + half_depth - tile->lens.near;
    for (int i = 0; i < walk->side_count; i++) {
        const Side *side = &walk->sides[i];
        Floats inside =
            vectors_along(centre, side->normal) + vectors_along(extent, side->reach) + side->offset;
        least_inside = floats_min(least_inside, inside);
    }
    Mask seen = mask_without(mask_first(node->child_count - first), floats_less(least_inside, floats_of(0)));
    if (draw->culls_cones) seen = mask_without(seen, faces_away(walk, node, first, centre, extent));
    ints_store(children->keys + first, ints_of(INT32_MAX));
    if (!mask_any(seen)) return 0;

    Mask crosses_near = floats_at_most(depth - half_depth, floats_of(tile->lens.near));
    Floats least_depth = floats_max(depth - half_depth, floats_of(tile->lens.near));
    Floats nearest = tile->lens.orthographic ? -least_depth : 1.0F / least_depth;
    Floats margin = floats_of(walk->margin);
    if (draw->spacing_scale > 0) {
        Floats size = floats_of(walk->max_spacing * draw->spacing_scale);
        if (!tile->lens.orthographic) size = size * nearest;
        margin = floats_min(margin, 1.75F + size * (0.5F + DISC_GROWTH / 2));
    }
    margin = floats_select(crosses_near, floats_of(INFINITY), margin);
    Ints columns[2], rows[2];
    cover_along(walk, 0, centre, extent, depth, nearest, margin, columns);
    cover_along(walk, 1, centre, extent, depth, nearest, margin, rows);
    if (!tile->frame->def->no_culling)
        seen = mask_without(seen, ints_less(columns[1], columns[0]) | ints_less(rows[1], rows[0]));

    ints_store(children->left + first, columns[0]);
    ints_store(children->right + first, columns[1]);
    ints_store(children->top + first, rows[0]);
    ints_store(children->bottom + first, rows[1]);
    // What ties with a pixel's surface may yet be seen.
    floats_store(children->nearest + first,
                 nearest + floats_abs(nearest) * ROUNDING_SLACK + tie_margins(&tile->lens, nearest));
    Ints keys = floats_order(floats_clamp(depth, tile->lens.near, WIDEST_DEPTH)) & -NODE_WIDTH;
    ints_store(children->keys + first,
               ints_select(seen, keys | (first + lane_numbers()), ints_of(INT32_MAX)));
    return mask_bits(seen) << first;
}

// The tile's own depth buffer is the occluder, so this is exact and never out of date.
static bool is_hidden_at_centres(const Tile *tile, const Children *children, int child) {
    Floats nearest = floats_of(children->nearest[child]);
    int first = children->left[child] / BLOCK_SIDE * BLOCK_PIXELS;
    int end = (children->right[child] / BLOCK_SIDE + 1) * BLOCK_PIXELS;
    for (int y = children->top[child] & -BLOCK_SIDE; y <= children->bottom[child]; y += BLOCK_SIDE) {
        const float *row = tile->nearness + y * TILE_WIDTH;
        Floats furthest = nearest;
        for (int place = first; place < end; place += BLOCK_PIXELS)
            for (int part = 0; part < BLOCK_PIXELS; part += LANES)
                furthest = floats_min(furthest, floats_load(row + place + part));
        if (mask_any(floats_less(furthest, nearest))) return false;
    }
    return true;
}

// Reading nine planes is slow, so what is learnt from them is kept in tile->furthest.
static bool is_hidden_at_every_sample(Tile *tile, const Children *children, int child) {
    Floats nearest = floats_of(children->nearest[child]);
    int first = children->left[child] / BLOCK_SIDE * BLOCK_PIXELS;
    int end = (children->right[child] / BLOCK_SIDE + 1) * BLOCK_PIXELS;
    for (int y = children->top[child] & -BLOCK_SIDE; y <= children->bottom[child]; y += BLOCK_SIDE)
        for (int place = y * TILE_WIDTH + first; place < y * TILE_WIDTH + end; place += LANES) {
            if (!mask_any(floats_less(floats_load(tile->furthest + place), nearest))) continue;
            if (!tile->is_split[place]) return false;
            Floats furthest = floats_load(tile->nearness + place);
            for (int plane = 1; plane < SAMPLE_COUNT; plane++)
                furthest = floats_min(furthest, floats_load(tile->nearness + plane * PLANE_STRIDE + place));
            floats_store(tile->furthest + place, furthest);
            if (mask_any(floats_less(furthest, nearest))) return false;
        }
    return true;
}

INLINE bool is_hidden(Tile *tile, const Children *children, int child) {
    return tile->plane_count > 1 ? is_hidden_at_every_sample(tile, children, child)
                                 : is_hidden_at_centres(tile, children, child);
}

// A child's place is the number of lower keys. Counting them takes no branch that could be mispredicted.
static int sort_children(const Children *children, uint32_t lanes, int order[NODE_WIDTH]) {
    int count = 0;
    for (; lanes; lanes &= lanes - 1, count++) {
        int child = lowest_bit(lanes);
        uint32_t lower = 0;
        for (int first = 0; first < NODE_WIDTH; first += LANES)
            lower |= mask_bits(ints_less(ints_load(children->keys + first), ints_of(children->keys[child])))
                     << first;
        order[__builtin_popcount(lower)] = child;
    }
    return count;
}

static uint32_t select_detail(const Walk *walk, uint32_t index, uint32_t lanes, Children *children) {
    for (uint32_t rest = lanes; rest; rest &= rest - 1) {
        int child = lowest_bit(rest);
        bool is_cluster = walk->set->nodes[index].child[child] & NODE_CHILD_IS_CLUSTER;
        if (detail_selects(&walk->ranges[(size_t)index * NODE_WIDTH + child], &walk->draw->viewer,
                           is_cluster))
            continue;
        lanes &= ~(1U << child);
        children->keys[child] = INT32_MAX;
    }
    return lanes;
}

INLINE void visit_cluster(const Walk *walk, const Cluster *cluster) {
    Tile *tile = walk->tile;
    tile->stats.clusters++;
    tile->stats.primitives += cluster_cell_count(cluster);
    if (walk->draw->is_sieved)
        KERNEL(sieve_visit)(tile, walk->rank, cluster, walk->visit, walk->context);
    else
        walk->visit(tile, walk->rank, cluster, walk->context);
}

// A cluster is drawn a turn after it is found, while the next is fetched.
INLINE void queue_cluster(Walk *walk, const Cluster *cluster) {
    if (walk->set->cluster_count <= CACHED_CLUSTERS) {
        visit_cluster(walk, cluster);
        return;
    }
    lookahead_begin(&walk->tile->lookahead, cluster->words, cluster_column(cluster, COLUMN_Z + 1));
    if (walk->waiting) visit_cluster(walk, walk->waiting);
    walk->waiting = cluster;
    lookahead_finish(&walk->tile->lookahead);
}

INLINE void prefetch_node(const Walk *walk, uint32_t child) {
    if (child & NODE_CHILD_IS_CLUSTER) return;
    lookahead_begin(&walk->tile->lookahead, &walk->set->nodes[child], &walk->set->nodes[child + 1]);
    lookahead_finish(&walk->tile->lookahead);
}

static void walk_node(Walk *walk, uint32_t index) {
    const ClusterNode *node = &walk->set->nodes[index];
    Tile *tile = walk->tile;
    Children children;
    uint32_t lanes = 0;
    // A node's clusters lie together.
    if (node->child[0] & NODE_CHILD_IS_CLUSTER) {
        const Cluster *clusters = &walk->set->clusters[node->child[0] & ~NODE_CHILD_IS_CLUSTER];
        for (int i = 0; i < node->child_count; i += 3)
            __builtin_prefetch((const char *)clusters + i * sizeof *clusters);
    }
    for (int first = 0; first < NODE_WIDTH; first += LANES) {
        if (first < node->child_count)
            lanes |= test_children(walk, node, first, &children);
        else
            ints_store(children.keys + first, ints_of(INT32_MAX));
    }
    if (walk->ranges) lanes = select_detail(walk, index, lanes, &children);
    if (!lanes || progress_cancelled(tile->frame->def->progress)) return;

    int order[NODE_WIDTH] = {0};
    int count = sort_children(&children, lanes, order);
    for (int i = 0; i < count; i++) {
        if (walk->tests_occlusion && !tile->is_clear && is_hidden(tile, &children, order[i])) continue;
        if (i + 1 < count) prefetch_node(walk, node->child[order[i + 1]]);
        uint32_t child = node->child[order[i]];
        if (child & NODE_CHILD_IS_CLUSTER)
            queue_cluster(walk, &walk->set->clusters[child & ~NODE_CHILD_IS_CLUSTER]);
        else
            walk_node(walk, child);
    }
}

static void walk_set(Walk *walk, const ClusterSet *set, const DetailRange *ranges, float max_spacing) {
    walk->set = set;
    walk->ranges = ranges;
    walk->max_spacing = max_spacing;
    if (set->node_count > 0) walk_node(walk, 0);
    if (walk->waiting) visit_cluster(walk, walk->waiting);
    walk->waiting = NULL;
}

// A page is fetched only if its box can be seen.
__attribute__((noinline)) static const ClusterMesh *borrow_if_seen(Walk *walk) {
    Tile *tile = walk->tile;
    ClusterNode node;
    Children children;
    loans_describe(tile, walk->draw, &node, &walk->max_spacing);
    if (!test_children(walk, &node, 0, &children) ||
        (walk->tests_occlusion && !tile->is_clear && is_hidden(tile, &children, 0)))
        return NULL;
    return loans_take(tile, walk->draw);
}

// A part of one cluster has the draw's own box, which is known already.
static void walk_small_part(Walk *walk, uint32_t rank, const Draw *draw) {
    Tile *tile = walk->tile;
    walk->draw = draw;
    walk->rank = rank;
    if (walk->tests_occlusion && !tile->is_clear) {
        Children children; // large, and an initializer would clear it
        children.left[0] = int_max(draw->box.left - tile->left, 0);
        children.top[0] = int_max(draw->box.top - tile->top, 0);
        children.right[0] = int_min(draw->box.right - tile->left, tile->width) - 1;
        children.bottom[0] = int_min(draw->box.bottom - tile->top, tile->height) - 1;
        float nearest = 1 / (draw->nearest + tile->lens.near);
        children.nearest[0] =
            nearest * (1 + 4 * ROUNDING_SLACK) + tie_margin_at_any_slope(&tile->lens, nearest);
        if (is_hidden(tile, &children, 0)) return;
    }
    visit_cluster(walk, draw->mesh->full.clusters);
}

static void walk_draw(Walk *walk, uint32_t rank, unsigned passes) {
    const Draw *draw = draw_list_at(walk->tile->frame->draws, rank);
    if (!(draw->pass & passes)) return;
    if (draw->is_small_part) {
        walk_small_part(walk, rank, draw);
        return;
    }
    begin_draw(walk, rank);
    if (!draw->detail) {
        const ClusterMesh *mesh = draw->is_borrowed ? borrow_if_seen(walk) : draw->mesh;
        if (mesh) walk_set(walk, &mesh->full, NULL, mesh->max_spacing);
        return;
    }
    // The finest level comes first, since it is chosen for what is nearest.
    for (int i = 0; i < draw->detail->level_count; i++) {
        const DetailLevel *level = &draw->detail->levels[i];
        if (detail_selects(&level->whole, &draw->viewer, false))
            walk_set(walk, &level->set, level->ranges, level->max_spacing);
    }
}

void KERNEL(walk_tile)(Tile *tile, unsigned passes, ClusterVisitor *visit, void *context) {
    const DrawList *draws = tile->frame->draws;
    if (!(draws->contents & passes)) return;
    Walk walk = {
        .tile = tile, .visit = visit, .context = context, .tests_occlusion = !tile->frame->def->no_culling};
    // Each draw is asked for a turn ahead. Among thousands of small parts, waiting for it takes longer than
    // drawing.
    uint32_t waiting = NOT_DRAWN;
    for (size_t word = 0; word < draws->words_per_line; word++)
        for (uint64_t bits = draw_list_in_tile(draws, tile->column, tile->row, word); bits;
             bits &= bits - 1) {
            uint32_t rank = (uint32_t)(64 * word + (size_t)__builtin_ctzll(bits));
            for (size_t offset = 0; offset < sizeof(Draw) + CACHE_LINE; offset += CACHE_LINE)
                __builtin_prefetch((const char *)draw_list_at(draws, rank) + offset);
            if (waiting != NOT_DRAWN) walk_draw(&walk, waiting, passes);
            waiting = rank;
        }
    if (waiting != NOT_DRAWN) walk_draw(&walk, waiting, passes);
}
