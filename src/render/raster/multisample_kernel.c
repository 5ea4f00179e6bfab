// A cluster of triangles into all the planes of a multisampled tile. It is fetched, projected and set up
// once.
//
// A triangle of some size fills all nine samples of each vector that it touches. One of a pixel or less would
// waste nearly all of that, so those go through the path for tiny triangles, a sample at a time.
#include "render/raster/fill_tiny.h"
#include "render/raster/target.h"

// In pixels. Its box then holds at most TINY_SIDE samples each way, wherever they lie.
#define TINY_EXTENT 1.5F

static void plot_samples(const Target *target, const Corners corners[3], const Ints *index, uint32_t lanes) {
    target_fill(target, FILL_PLOT_SAMPLES, corners, index, lanes);
}

static void sort_by_size(const Target *target, const ScreenVertices *screen, const Selection *all,
                         Selection *tiny, Selection *larger) {
    tiny->count = larger->count = 0;
    for (int first = 0; first < all->count; first += LANES) {
        Projected p[3];
        lookup_triangles(p, screen, all, first);
        Floats extent;
        Mask live =
            mask_first(all->count - first) & may_be_drawn(target->tile, p, target->hidden_sign, &extent);
        Mask small = floats_at_most(extent, floats_of(TINY_EXTENT));
        selection_add(tiny, ints_load(all->words + first), live & small);
        selection_add(larger, ints_load(all->words + first), mask_without(live, small));
    }
    selection_end(tiny);
    selection_end(larger);
}

static void plot_tiny(const Target *target, ScreenVertices *screen, const Selection *tiny, int sample) {
    float across = (float)sample_offsets[0][sample] / SUBPIXELS,
          down = (float)sample_offsets[1][sample] / SUBPIXELS;
    find_first_samples(screen, target->tile, across, down);
    Selection hit;
    hit.count = 0;
    for (int first = 0; first < tiny->count; first += LANES) {
        Ints words = ints_load(tiny->words + first);
        selection_add(&hit, words, mask_first(tiny->count - first) & may_cover_samples(screen, words));
    }
    selection_end(&hit);
    Scatter scatter; // large, and an initializer would clear it
    scatter.count = 0;
    for (int first = 0; first < hit.count; first += LANES) {
        Projected p[3];
        lookup_triangles(p, screen, &hit, first);
        for (int i = 0; i < 3; i++) p[i] = (Projected){p[i].x - across, p[i].y - down, p[i].nearness};
        fill_tiny(&scatter, target->tile, p, ints_load(hit.words + first) >> 24,
                  mask_first(hit.count - first), target->hidden_sign);
    }
    scatter_plot(&scatter, target->tile, sample, screen->tie_margin, target->rank, target->first_id);
}

void KERNEL(raster_multisampled)(Tile *tile, uint32_t rank, const Cluster *cluster) {
    assert(tile->plane_count == SAMPLE_COUNT && !tile->peel.active);
    Target target = target_begin(tile, rank, cluster, plot_samples);
    ScreenVertices screen;
    Selection all, tiny, larger;
    target_select(&target, false, &screen, &all);
    sort_by_size(&target, &screen, &all, &tiny, &larger);
    target_draw_selection(&target, &screen, &larger);
    for (int sample = 0; tiny.count > 0 && sample < SAMPLE_COUNT; sample++)
        plot_tiny(&target, &screen, &tiny, sample);
}
