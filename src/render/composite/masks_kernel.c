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
INLINE void plot_sample(Tile *tile, const Fragments *list, int first, int sample, Mask solid,
                        Floats nearness) {
    plot_vector(tile, (size_t)(sample * PLANE_STRIDE + fragments_place(list, first)), solid, nearness,
                list->tie_margins[first], list->ids[first]);
}

static void plot_centres(const Masker *masker) {
    const Fragments *list = masker->list;
    for (int first = 0; first < list->count; first += LANES) {
        Ints kept = ints_load(masker->shader->fragment_colours + first) &
                    sites_samples(ints_load(list->sites + first));
        Mask solid = ints_less(ints_of(0), kept);
        if (mask_any(solid))
            plot_sample(masker->tile, list, first, 0, solid, floats_load(list->nearness + first));
    }
}

INLINE Floats nearness_at_sample(const Fragments *list, int first, int sample) {
    return floats_load(list->nearness + first) +
           sample_rise(list->slopes[0][first], list->slopes[1][first], sample);
}

// Each of its vectors holds one sample.
static void plot_edges(const Masker *masker) {
    Fragments *edges = masker->edges;
    if (edges->count == 0) return;
    KERNEL(shade_list_mask)(masker->shader, masker->tile, edges);
    for (int first = 0; first < edges->count; first += LANES) {
        Ints kept = ints_load(masker->shader->fragment_colours + first) &
                    sites_samples(ints_load(edges->sites + first));
        Mask solid = ints_less(ints_of(0), kept);
        if (!mask_any(solid)) continue;
        int sample = lowest_bit((uint32_t)ints_lane(&kept, lowest_bit(mask_bits(solid))));
        plot_sample(masker->tile, edges, first, sample, solid, floats_load(edges->nearness + first));
    }
    edges->count = 0;
}

// For the list's fragments [begin, end), whose results are in `guesses`.
static void plot_samples(const Masker *masker, int begin, int end, const Pixel *guesses) {
    const Fragments *list = masker->list;
    Fragments *edges = masker->edges;
    for (int first = begin; first < end; first += LANES) {
        Ints sites = ints_load(list->sites + first), guess = ints_load(guesses + first);
        Mask sure = ints_equal(guess & MASK_AT_EDGE, ints_of(0));
        Ints kept = ints_select(sure, guess & sites_samples(sites), ints_of(0));
        for (int sample = 0; mask_any(ints_less(ints_of(0), kept >> sample)); sample++) {
            Mask solid = ints_less(ints_of(0), kept & 1 << sample);
            if (mask_any(solid))
                plot_sample(masker->tile, list, first, sample, solid,
                            nearness_at_sample(list, first, sample));
        }
        for (int sample = 0; mask_bits(sure) != ALL_LANES && sample < SAMPLE_COUNT; sample++) {
            Mask unsure = mask_without(sites_cover(sites, sample), sure);
            ints_store(edges->ids + edges->count, ints_of(list->ids[first]));
            ints_store(edges->sites + edges->count,
                       sites_place(sites) |
                           ints_select(unsure, ints_of(1 << (SITE_SAMPLES_SHIFT + sample)), ints_of(0)));
            floats_store(edges->nearness + edges->count, nearness_at_sample(list, first, sample));
            edges->tie_margins[edges->count] = list->tie_margins[first];
            edges->count += mask_any(unsure) ? LANES : 0;
        }
    }
}

static void test_list(void *context) {
    const Masker *masker = context;
    Fragments *list = masker->list;
    Shader *shader = masker->shader;
    KERNEL(shade_list_mask)(shader, masker->tile, list);
    if (masker->tile->plane_count == 1) {
        plot_centres(masker);
    } else {
        // Testing the edges writes over the shader's results.
        Pixel guesses[SINK_BATCH + TILE_PIXELS];
        memcpy(guesses, shader->fragment_colours, (size_t)list->count * sizeof *guesses);
        for (int begin = 0; begin < list->count; begin += SINK_BATCH) {
            plot_samples(masker, begin, int_min(begin + SINK_BATCH, list->count), guesses);
            plot_edges(masker);
        }
    }
    list->count = 0;
}

static void draw_cluster(Tile *tile, uint32_t rank, const Cluster *cluster, void *context) {
    const Masker *masker = context;
    KERNEL(raster_list)(tile, rank, cluster, &(FragmentSink){masker->list, test_list, context});
}

void KERNEL(masks_draw)(Tile *tile, Shader *shader, Fragments *list, Fragments *edges) {
    edges->count = 0;
    KERNEL(walk_tile)(tile, DRAW_MASKED, draw_cluster, &(Masker){tile, shader, list, edges});
}
