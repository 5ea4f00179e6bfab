#include "render/composite/masks.h"

#include "render/raster/raster.h"
#include "render/shade/shade.h"
#include "render/tile/depth_test.h"
#include "render/tile/sites.h"
#include "render/walk/walk.h"

typedef struct {
    Tile *tile;
    Shader *shader;
    Fragments *list, *edges;
} Masker;

// The depth is tested again, since the triangles of one list may hide each other.
INLINE void plot_sample(Tile *tile, const ListedTriangle *triangle, int place, int sample, Mask solid,
                        Floats nearness) {
    plot_vector(tile, (size_t)sample * PLANE_STRIDE + (size_t)place, solid, nearness, triangle->tie_margin,
                triangle->id);
}

// For a list whose vectors each hold one sample.
INLINE void plot_single_samples(const Masker *masker, const Fragments *list, bool centres) {
    const Pixel *results = masker->shader->fragment_colours;
    FOR_EACH_LISTED (triangle, list)
        for (int first = triangle->begin; first < triangle->end; first += LANES) {
            Ints kept = ints_load(results + first) & sites_samples(ints_load(list->sites + first));
            Mask solid = ints_less(ints_of(0), kept);
            if (!centres && !mask_any(solid)) continue;
            int sample = centres ? 0 : lowest_bit((uint32_t)ints_lane(&kept, lowest_bit(mask_bits(solid))));
            plot_sample(masker->tile, triangle, fragments_place(list, first), sample, solid,
                        floats_load(list->nearness + first));
        }
}

static void test_edges(const Masker *masker) {
    Fragments *edges = masker->edges;
    if (edges->count == 0) return;
    KERNEL(shade_list_mask)(masker->shader, masker->tile, edges);
    plot_single_samples(masker, edges, false);
    edges->count = edges->triangle_count = 0;
}

// Lists a vector again, once for each sample that these lanes cover.
static void list_edge(const Masker *masker, const ListedTriangle *triangle, int first, Mask at_edge) {
    Fragments *edges = masker->edges;
    ListedTriangle *again = &edges->triangles[edges->triangle_count++];
    *again = *triangle;
    again->begin = edges->count;
    Ints sites = ints_load(masker->list->sites + first);
    for (int sample = 0; sample < SAMPLE_COUNT; sample++) {
        Mask covered = at_edge & sites_cover(sites, sample);
        ints_store(edges->sites + edges->count,
                   sites_place(sites) |
                       ints_select(covered, ints_of(1 << (SITE_SAMPLES_SHIFT + sample)), ints_of(0)));
        floats_store(edges->nearness + edges->count, listed_nearness(masker->list, triangle, first, sample));
        edges->count += mask_any(covered) ? LANES : 0;
    }
    again->end = edges->count;
    if (edges->count > SINK_BATCH) test_edges(masker);
}

static void plot_samples(const Masker *masker) {
    const Fragments *list = masker->list;
    // Testing the edges writes over the shader's results.
    Pixel results[SINK_BATCH + TILE_PIXELS];
    memcpy(results, masker->shader->fragment_colours, (size_t)list->count * sizeof *results);
    FOR_EACH_LISTED (triangle, list)
        for (int first = triangle->begin; first < triangle->end; first += LANES) {
            Ints samples = sites_samples(ints_load(list->sites + first)), result = ints_load(results + first);
            Mask at_edge = ints_less(ints_of(0), result & MASK_AT_EDGE) & ints_less(ints_of(0), samples);
            if (mask_any(at_edge)) list_edge(masker, triangle, first, at_edge);
            Ints kept = ints_select(at_edge, ints_of(0), result & samples);
            if (!mask_any(ints_less(ints_of(0), kept))) continue;
            for (int sample = 0; sample < SAMPLE_COUNT; sample++)
                plot_sample(masker->tile, triangle, fragments_place(list, first), sample,
                            ints_less(ints_of(0), kept & 1 << sample),
                            listed_nearness(list, triangle, first, sample));
        }
    test_edges(masker);
}

static void test_list(void *context) {
    const Masker *masker = context;
    KERNEL(shade_list_mask)(masker->shader, masker->tile, masker->list);
    if (masker->tile->plane_count == 1)
        plot_single_samples(masker, masker->list, true);
    else
        plot_samples(masker);
}

static void draw_cluster(Tile *tile, uint32_t rank, const Cluster *cluster, void *context) {
    const Masker *masker = context;
    KERNEL(raster_list)(tile, rank, cluster, &(FragmentSink){masker->list, test_list, context});
}

void KERNEL(masks_draw)(Tile *tile, Shader *shader, Fragments *list, Fragments *edges) {
    edges->count = edges->triangle_count = 0;
    KERNEL(walk_tile)(tile, DRAW_MASKED, draw_cluster, &(Masker){tile, shader, list, edges});
}
