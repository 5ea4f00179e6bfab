// A cluster of triangles goes through three stages, each on full vectors: project the vertices; keep the
// triangles whose box holds a sample; set those up and fill them.
#include "render/raster/fill_tiny.h"
#include "render/raster/target.h"

static void plot(const Target *target, const Corners corners[3], const Ints *index, uint32_t lanes) {
    target_fill(target, FILL_PLOT, corners, index, lanes);
}

static void plot_peeled(const Target *target, const Corners corners[3], const Ints *index, uint32_t lanes) {
    target_fill(target, FILL_PLOT_PEELED, corners, index, lanes);
}

void KERNEL(raster_triangles)(Tile *tile, uint32_t rank, const Cluster *cluster) {
    Target target = target_begin(tile, rank, cluster, tile->peel.active ? plot_peeled : plot);
    ScreenVertices screen;
    Selection selection;
    target_select(&target, true, &screen, &selection);
    Scatter scatter; // large, and an initializer would clear it
    scatter.count = 0;
    Selection larger;
    larger.count = 0;
    for (int first = 0; first < selection.count; first += LANES) {
        Projected p[3];
        lookup_triangles(p, &screen, &selection, first);
        Ints words = ints_load(selection.words + first);
        Mask rest = fill_tiny(&scatter, tile, p, words >> 24, mask_first(selection.count - first),
                              target.hidden_sign);
        Floats extent;
        if (mask_any(rest))
            selection_add(&larger, words, rest & may_be_drawn(tile, p, target.hidden_sign, &extent));
    }
    selection_end(&larger);
    target_draw_selection(&target, &screen, &larger);
    scatter_plot(&scatter, tile, 0, screen.tie_margin, rank, target.first_id);
}
