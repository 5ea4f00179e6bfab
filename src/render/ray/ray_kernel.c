#include "render/ray/ray.h"

#include "render/raster/raster.h"
#include "render/walk/walk.h"

static void draw_strokes(Tile *tile, uint32_t rank, const Cluster *cluster, void *context) {
    (void)context;
    if (draw_list_at(tile->frame->draws, rank)->drawn_as == PRIMITIVE_LINES)
        KERNEL(raster_lines)(tile, rank, cluster);
    else
        KERNEL(raster_points)(tile, rank, cluster);
}

// No ray can hit what has no width. So lines and points are projected, and tested against the rays' depths.
void KERNEL(ray_tile)(Tile *tile) {
    if (tile->frame->rays) KERNEL(ray_triangles)(tile);
    if (tile->frame->view.projection == PROJECTION_ANGULAR)
        KERNEL(ray_angular_strokes)(tile);
    else
        KERNEL(walk_tile)(tile, DRAW_STROKES, draw_strokes, NULL);
}
