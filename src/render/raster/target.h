// A cluster of triangles on its way into a tile: what the rasterizer's ways of drawing one have in common.
#pragma once

#include "render/raster/fill_large.h"
#include "render/raster/fill_medium.h"
#include "render/raster/fill_sliver.h"

typedef struct Target Target;

// Sets up and fills a vector of triangles, given the index of each in the cluster.
typedef void DrawTriangles(const Target *target, const Corners corners[3], const Ints *index, uint32_t lanes);

struct Target {
    Tile *tile;
    const Draw *draw;
    const Cluster *cluster;
    uint32_t rank;
    int32_t first_id;
    float hidden_sign; // of the area of the triangles that are not drawn
    DrawTriangles *draw_triangles;
    const FragmentSink *sink; // NULL to plot
};

// Adds a slot for the cluster.
INLINE Target target_begin(Tile *tile, uint32_t rank, const Cluster *cluster, DrawTriangles *draw_triangles) {
    const Draw *draw = draw_list_at(tile->frame->draws, rank);
    return (Target){tile,
                    draw,
                    cluster,
                    rank,
                    tile_add_slot(tile, rank, cluster),
                    (float)(draw->mirrored ? -draw->hidden_side : draw->hidden_side),
                    draw_triangles,
                    NULL};
}

// Primitives as a cluster holds them, but with their own index in the top byte.
typedef struct {
    int32_t words[CLUSTER_MAX_PRIMITIVES + LANES];
    int count;
} Selection;

INLINE void selection_add(Selection *selection, Ints words, Mask chosen) {
    selection->count += ints_compress(selection->words + selection->count, chosen, words);
}

// Makes the rest of the last vector safe to look up.
INLINE void selection_end(Selection *selection) {
    ints_store(selection->words + selection->count, ints_of(0));
}

INLINE Ints numbered_primitives(const Cluster *cluster, int first) {
    return (ints_load(cluster->words + first) & 0xffffff) | (first + lane_numbers()) << 24;
}

// For a cluster that reaches behind the near plane or outside the guard band: draws the triangles that need
// clipping, and selects the others that are near the tile.
void KERNEL(target_clip)(const Target *target, Selection *selection);

// Projects the cluster, and selects its triangles. With `by_centres`, only those whose box holds a pixel's
// centre, which in a dense scan is one in ten.
INLINE void target_select(const Target *target, bool by_centres, ScreenVertices *screen,
                          Selection *selection) {
    const Cluster *cluster = target->cluster;
    Tile *tile = target->tile;
    bool needs_clipping = project_cluster(tile, target->draw, cluster, screen);
    if (by_centres) find_first_samples(screen, tile, 0, 0);
    lookahead_step(&tile->lookahead);
    Selection unclipped;
    if (needs_clipping) KERNEL(target_clip)(target, &unclipped);
    selection->count = 0;
    for (int first = 0, count = needs_clipping ? unclipped.count : cluster->primitive_count; first < count;
         first += LANES) {
        Ints words =
            needs_clipping ? ints_load(unclipped.words + first) : numbered_primitives(cluster, first);
        Mask chosen = mask_first(count - first);
        selection_add(selection, words, by_centres ? chosen & may_cover_samples(screen, words) : chosen);
    }
    selection_end(selection);
    lookahead_step(&tile->lookahead);
}

INLINE void lookup_triangles(Projected p[3], const ScreenVertices *screen, const Selection *selection,
                             int first) {
    for (int i = 0; i < 3; i++) p[i] = projected_lookup(screen, selection->words + first, i);
}

INLINE void target_draw(const Target *target, const Projected p[3], Ints words, Mask lanes) {
    Ints index = words >> 24;
    target->draw_triangles(target, (Corners[3]){corners_from(p[0]), corners_from(p[1]), corners_from(p[2])},
                           &index, mask_bits(lanes));
}

INLINE void target_draw_selection(const Target *target, const ScreenVertices *screen,
                                  const Selection *selection) {
    for (int first = 0; first < selection->count; first += LANES) {
        Projected p[3];
        lookup_triangles(p, screen, selection, first);
        target_draw(target, p, ints_load(selection->words + first), mask_first(selection->count - first));
    }
}

INLINE void target_drain(const Target *target) {
    const FragmentSink *sink = target->sink;
    if (sink->list->count > 0) sink->drain(sink->context);
    sink->list->count = sink->list->triangle_count = 0;
}

// The body of a DrawTriangles.
INLINE void target_fill(const Target *target, FillMode mode, const Corners corners[3], const Ints *index,
                        uint32_t live) {
    Triangles triangles;
    if (!triangles_set_up(&triangles, target->tile, corners, mask_from_bits(live), target->hidden_sign,
                          fill_is_multisampled(mode)))
        return;
    Medium medium;
    Large large;
    uint32_t medium_lanes = mask_bits(triangles.medium), large_lanes = mask_bits(triangles.large);
    // GCC 14 cannot tell that each is read only if it was set up. This emits no instruction.
    __asm__("" : "=m"(medium), "=m"(large));
    if (medium_lanes) medium_set_up(&medium, &triangles);
    if (large_lanes) large_set_up(&large, &triangles);
    uint32_t sliver_lanes = mode == FILL_PLOT ? mask_bits(triangles.slivers) : 0;
    bool lists = mode == FILL_LIST || mode == FILL_LIST_SAMPLES;
    Fragments *list = lists ? target->sink->list : NULL;
    Candidates candidates;
    Ints ids = target->first_id | *index;
    Slivers slivers; // large, and an initializer would clear it
    slivers.tile = target->tile, slivers.triangles = &triangles, slivers.ids = &ids, slivers.count = 0;
    for (uint32_t lanes = medium_lanes | large_lanes; lanes; lanes &= lanes - 1) {
        int lane = lowest_bit(lanes);
        if (sliver_lanes >> lane & 1) {
            slivers_add(&slivers, &large, lane);
            // Before any other triangle, so that the order does not depend on the width of a vector.
            uint32_t rest = lanes & (lanes - 1);
            if (!(rest & -rest & sliver_lanes) && slivers.count > 0) slivers_plot(&slivers);
            continue;
        }
        Fill fill = {target->tile,
                     list,
                     &triangles,
                     lane,
                     target->rank,
                     ints_lane(&ids, lane),
                     &candidates,
                     floats_of(floats_lane(&triangles.least, lane)),
                     floats_of(floats_lane(&triangles.most, lane)),
                     floats_lane(&triangles.tie_margin, lane),
                     fill_is_multisampled(mode) ? floats_lane(&triangles.sample_reach, lane) : 0,
                     mode == FILL_LIST ? list->count : 0};
        if (medium_lanes >> lane & 1)
            fill_medium(&fill, mode, &medium);
        else
            fill_large(&fill, mode, &large);
        fill_flush(&fill, mode);
        if (lists && list->count > SINK_BATCH) target_drain(target);
    }
}
