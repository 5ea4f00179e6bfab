#include "render/ray/ray.h"

#include "render/raster/raster.h"
#include "render/walk/walk.h"

// Of the square of pixels with this corner and side. Rays differ by at most 1 / scale from one pixel to the
// next.
static void find_middle(const Tile *tile, int left, int top, int side, float *to, size_t stride) {
    int x = left + side / 2, y = top + side / 2;
    if (tile->frame->view.projection == PROJECTION_ANGULAR) {
        for (size_t axis = 0; axis < 3; axis++)
            to[axis * stride] = (tile->rays.angular[axis][TILE_PLACE(x - 1, y - 1)] +
                                 tile->rays.angular[axis][TILE_PLACE(x, y)]) /
                                2;
        return;
    }
    to[0] = ((float)x - 0.5F - tile->lens.centre_x) / tile->lens.scale;
    to[stride] = ((float)y - 0.5F - tile->lens.centre_y) / tile->lens.scale;
    to[2 * stride] = 1;
}

// Half the diagonal, and a little for rounding and for the mean of two unit vectors being short.
static float bundle_radius(const Tile *tile, int width, int height) {
    float across = (float)(width - 1) / 2, down = (float)(height - 1) / 2, scale = tile->lens.scale;
    bool curved = tile->frame->view.projection == PROJECTION_ANGULAR;
    return (sqrtf(across * across + down * down) + 0.1F + (curved ? 0.5F / scale + 4e-7F * scale : 0)) /
           scale;
}

void KERNEL(ray_make_bundles)(Bundles *bundles, const Tile *tile) {
    for (int cell = 0; cell < TILE_CELLS; cell++) {
        int left = cell % CELL_COLUMNS * CELL_SIDE, top = cell / CELL_COLUMNS * CELL_SIDE;
        find_middle(tile, left, top, CELL_SIDE, &bundles->cells[0][cell], TILE_CELLS);
        for (int block = 0; block < 16; block++)
            find_middle(tile, left + block % 4 * BLOCK_SIDE, top + block / 4 * BLOCK_SIDE, BLOCK_SIDE,
                        &bundles->blocks[0][cell][block], (size_t)16 * TILE_CELLS);
    }
    find_middle(tile, (TILE_WIDTH - TILE_HEIGHT) / 2, 0, TILE_HEIGHT, bundles->middle, 1);
    bundles->tile_radius = bundle_radius(tile, TILE_WIDTH, TILE_HEIGHT);
    bundles->cell_radius = bundle_radius(tile, CELL_SIDE, CELL_SIDE);
    bundles->block_radius = bundle_radius(tile, BLOCK_SIDE, BLOCK_SIDE);
}

// No ray can hit what has no width. So lines and points are projected, and tested against the rays' depths.
static void draw_cluster(Tile *tile, uint32_t rank, const Cluster *cluster, void *bundles) {
    PrimitiveKind kind = draw_list_at(tile->frame->draws, rank)->drawn_as;
    if (kind == PRIMITIVE_TRIANGLES)
        KERNEL(ray_triangles)(tile, rank, cluster, bundles);
    else if (tile->frame->view.projection == PROJECTION_ANGULAR)
        KERNEL(ray_angular_strokes)(tile, rank, cluster);
    else if (kind == PRIMITIVE_LINES)
        KERNEL(raster_lines)(tile, rank, cluster);
    else
        KERNEL(raster_points)(tile, rank, cluster);
}

void KERNEL(ray_tile)(Tile *tile) {
    Bundles bundles;
    KERNEL(ray_make_bundles)(&bundles, tile);
    if (tile->frame->view.projection == PROJECTION_ANGULAR) KERNEL(walk_cone)
    (tile, tile->frame->engine_passes, bundles.middle, bundles.tile_radius, draw_cluster, &bundles);
    else KERNEL(walk_tile)(tile, tile->frame->engine_passes, draw_cluster, &bundles);
}
