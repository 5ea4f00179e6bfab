// A cluster's vertices as squares of pixels, or discs within those, each at one depth.
#pragma once

#include "render/raster/project.h"

typedef struct {
    Boxes box; // within the tile
    Floats nearness;
    Floats x, y, size; // of the whole square's middle, in the pixels' numbers
    Mask seen;
} Squares;

// `width` is a cluster's spacing times the draw's scale.
INLINE Floats squares_spaced_width(const Lens *lens, Floats width, Floats nearness, float widest) {
    if (!lens->orthographic) width = width * nearness;
    return floats_clamp(width + DISC_GROWTH * floats_positive(width - (float)(WIDEST_SQUARE - 1)), 1, widest);
}

INLINE Floats squares_width(const Lens *lens, const Draw *draw, const Cluster *cluster, Floats nearness) {
    if (draw->spacing_scale == 0) return floats_of(draw->point_size);
    return squares_spaced_width(lens, floats_of(cluster->spacing * draw->spacing_scale), nearness,
                                draw->point_size);
}

// The first pixel of a square, along one axis. Points ignore where the pixels are sampled, so that one of
// size 1 is one pixel with anti-aliasing too.
INLINE Floats squares_start(Floats centre, float sample_offset, Floats size) {
    return floats_floor(centre + (sample_offset + 1 - size * 0.5F));
}

INLINE Squares squares_project(const Tile *tile, const Draw *draw, const Cluster *cluster, int first) {
    const Lens *lens = &tile->lens;
    Vectors point = vertices_in_view(draw, cluster, first);
    Projected p = project(lens, point);
    Mask seen = is_projectable(lens, point, p) & mask_first(cluster->vertex_count - first);

    Floats size = floats_floor(squares_width(lens, draw, cluster, p.nearness) + 0.5F);
    Floats left = squares_start(p.x, tile->sample_x, size), top = squares_start(p.y, tile->sample_y, size);
    float width = (float)tile->width, height = (float)tile->height;
    Boxes box = {ints_round(floats_clamp(left, 0, width)), ints_round(floats_clamp(top, 0, height)),
                 ints_round(floats_clamp(left + size, 0, width)),
                 ints_round(floats_clamp(top + size, 0, height))};
    Floats reach = (size - 1) * 0.5F;
    return (Squares){box, p.nearness, left + reach, top + reach, size, seen & boxes_hold_samples(box)};
}
