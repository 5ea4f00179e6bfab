#include "render/raster/raster.h"

#include "render/walk/walk.h"

static void draw_cluster(Tile *tile, uint32_t rank, const Cluster *cluster, void *context) {
    (void)context;
    switch (draw_list_at(tile->frame->draws, rank)->drawn_as) {
    case PRIMITIVE_TRIANGLES:
        if (tile->plane_count > 1)
            KERNEL(raster_multisampled)(tile, rank, cluster);
        else
            KERNEL(raster_triangles)(tile, rank, cluster);
        break;
    case PRIMITIVE_LINES:
        KERNEL(raster_lines)(tile, rank, cluster);
        break;
    case PRIMITIVE_POINTS:
        KERNEL(raster_points)(tile, rank, cluster);
        break;
    }
}

void KERNEL(raster_tile)(Tile *tile) {
    KERNEL(walk_tile)(tile, tile->frame->engine_passes, draw_cluster, NULL);
}
