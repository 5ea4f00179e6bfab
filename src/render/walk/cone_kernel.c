// Each box is taken as a sphere, which is tested against the cone of the tile's rays.
#include "render/tile/depth_test.h"
#include "render/tile/loans.h"
#include "render/tile/vertices.h"
#include "render/walk/sieve.h"

typedef struct {
    Tile *tile;
    ClusterVisitor *visit;
    void *context;
    const float *middle;
    const Draw *draw;
    uint32_t rank;
    float radius; // with the pixels by which this draw's primitives may reach beyond their vertices
} Walk;

// A sphere of radius r at distance d fills the directions within a chord of 2 sin(asin(r / d) / 2), which is
// at most (r / d) (1 + (r / d)^2 / 2). Gives each child's least distance, or infinity if it is not in the
// cone.
static void test_children(const Walk *walk, const ClusterNode *node, float distances[NODE_WIDTH]) {
    const Draw *draw = walk->draw;
    Floats unit = floats_of(walk->tile->frame->per_focal_distance);
    for (int first = 0; first < node->child_count; first += LANES) {
        Vectors centre = {floats_load(node->centre[0] + first), floats_load(node->centre[1] + first),
                          floats_load(node->centre[2] + first)};
        Vectors extent = {floats_load(node->extent[0] + first), floats_load(node->extent[1] + first),
                          floats_load(node->extent[2] + first)};
        Floats reach[3];
        for (int row = 0; row < 3; row++)
            reach[row] = vectors_dot(vectors_abs(vectors_of(draw->to_view[row])), extent) * unit;
        centre = vectors_scale(positions_in_view(draw, centre), unit);
        Floats distance = vectors_length(centre),
               share = vectors_length((Vectors){reach[0], reach[1], reach[2]}) / distance + 1e-5F;
        Floats apart =
            vectors_length(vectors_sub(vectors_scale(centre, 1.0F / distance), vectors_of(walk->middle)));
        Mask misses = floats_less(share, floats_of(1)) &
                      floats_less(share * (1.0F + 0.5F * share * share) + walk->radius, apart);
        floats_store(distances + first, floats_select(misses, floats_of(INFINITY),
                                                      floats_positive(distance * (1.0F - share) / unit)));
    }
}

static bool is_hidden(const Tile *tile, float distance) {
    if (tile->frame->def->no_culling || !(distance > 0)) return false;
    Floats nearest = floats_of(1 / distance);
    nearest += tie_margins(&tile->lens, nearest);
    for (int place = 0; place < TILE_PIXELS; place += LANES)
        if (mask_any(floats_less(floats_load(tile->nearness + place), nearest))) return false;
    return true;
}

static void walk_node(const Walk *walk, const ClusterSet *set, uint32_t index) {
    Tile *tile = walk->tile;
    const ClusterNode *node = &set->nodes[index];
    float distances[NODE_WIDTH] = {INFINITY};
    test_children(walk, node, distances);
    while (!progress_cancelled(tile->frame->def->progress)) {
        int next = 0;
        for (int i = 1; i < node->child_count; i++) next = distances[i] < distances[next] ? i : next;
        if (distances[next] == INFINITY || is_hidden(tile, distances[next])) return;
        distances[next] = INFINITY;
        if (!(node->child[next] & NODE_CHILD_IS_CLUSTER)) {
            walk_node(walk, set, node->child[next]);
            continue;
        }
        const Cluster *cluster = &set->clusters[node->child[next] & ~NODE_CHILD_IS_CLUSTER];
        tile->stats.clusters++;
        tile->stats.primitives += (uint64_t)cluster_cell_count(cluster);
        if (walk->draw->is_sieved)
            KERNEL(sieve_visit)(tile, walk->rank, cluster, walk->visit, walk->context);
        else
            walk->visit(tile, walk->rank, cluster, walk->context);
    }
}

static void walk_draw(const Walk *walk) {
    const ClusterMesh *mesh = walk->draw->mesh;
    if (walk->draw->is_borrowed) {
        ClusterNode node;
        float distances[NODE_WIDTH] = {0}, max_spacing;
        loans_describe(walk->tile, walk->draw, &node, &max_spacing);
        test_children(walk, &node, distances);
        mesh = *distances == INFINITY || is_hidden(walk->tile, *distances)
                   ? NULL
                   : loans_take(walk->tile, walk->draw);
    }
    if (mesh && mesh->full.node_count > 0) walk_node(walk, &mesh->full, 0);
}

void KERNEL(walk_cone)(Tile *tile, unsigned passes, const float middle[3], float radius,
                       ClusterVisitor *visit, void *context) {
    const DrawList *draws = tile->frame->draws;
    for (uint32_t rank = 0; rank < draws->count; rank++) {
        const Draw *draw = draw_list_at(draws, rank);
        float margin = draw->drawn_as == PRIMITIVE_TRIANGLES ? 0 : (3 + draw->point_size) / tile->lens.scale;
        if (draw->pass & passes)
            walk_draw(&(Walk){tile, visit, context, middle, draw, rank, radius + margin});
    }
}
