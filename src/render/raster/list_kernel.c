// A cluster of translucent triangles. The pixels that pass the depth test are listed instead of plotted,
// since what becomes of them depends on their alpha.
#include "render/raster/target.h"

static void list(const Target *target, const Corners corners[3], const Ints *index, uint32_t lanes) {
    target_fill(target, FILL_LIST, corners, index, lanes);
}

static void list_samples(const Target *target, const Corners corners[3], const Ints *index, uint32_t lanes) {
    target_fill(target, FILL_LIST_SAMPLES, corners, index, lanes);
}

void KERNEL(raster_list)(Tile *tile, uint32_t rank, const Cluster *cluster, const FragmentSink *sink) {
    Target target = target_begin(tile, rank, cluster, tile->plane_count > 1 ? list_samples : list);
    target.sink = sink;
    sink->list->count = sink->list->triangle_count = 0;
    ScreenVertices screen;
    Selection all, drawn;
    target_select(&target, tile->plane_count == 1, &screen, &all);
    drawn.count = 0;
    for (int first = 0; first < all.count; first += LANES) {
        Projected p[3];
        lookup_triangles(p, &screen, &all, first);
        Floats extent;
        selection_add(&drawn, ints_load(all.words + first),
                      mask_first(all.count - first) & may_be_drawn(tile, p, target.hidden_sign, &extent));
    }
    selection_end(&drawn);
    target_draw_selection(&target, &screen, &drawn);
    target_drain(&target);
}
