// A cluster's vertices as squares of pixels, each at one depth.
#pragma once

#include "render/raster/project.h"

typedef struct {
    Boxes box; // within the tile
    Floats nearness;
    Mask seen;
} Squares;

// Points ignore where the pixels are sampled, so that one of size 1 is one pixel with anti-aliasing too.
INLINE Squares squares_project(const Tile *tile, const Draw *draw, const Cluster *cluster, int first) {
    const Lens *lens = &tile->lens;
    Vectors point = vertices_in_view(draw, cluster, first);
    Projected p = project(lens, point);
    Mask seen = is_projectable(lens, point, p) & mask_first(cluster->vertex_count - first);

    Floats width = floats_of(draw->point_size);
    if (draw->spacing_scale > 0) {
        width = floats_of(cluster->spacing * draw->spacing_scale);
        width = floats_clamp(lens->orthographic ? width : width * p.nearness, 1, AUTO_POINT_SIZE_LIMIT);
    }
    Ints size = ints_round(width), half = size * (SUBPIXELS / 2) - 1;
    Ints left = first_sample(ints_select(seen, snap(p.x + tile->sample_x), ints_of(0)) - half);
    Ints top = first_sample(ints_select(seen, snap(p.y + tile->sample_y), ints_of(0)) - half);
    Boxes box = {ints_max(left, ints_of(0)), ints_max(top, ints_of(0)),
                 ints_min(left + size, ints_of(tile->width)), ints_min(top + size, ints_of(tile->height))};
    return (Squares){box, p.nearness, seen & boxes_hold_samples(box)};
}
