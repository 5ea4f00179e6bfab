#include "geometry/pages/drape.h"

#include <math.h>

// In pixels, where the drape is seen head on. Mip levels are rounded to the nearest too.
static const double widest_texel = 1.414;

void drape_count_levels(Drape *drape) {
    size_t count = 0;
    for (drape->level_count = 0; count != 1; drape->level_count++) {
        uint32_t level = drape->level_count;
        count = drape_tiles(drape->width, level) * drape_tiles(drape->height, level);
        drape->level_starts[level + 1] = drape->level_starts[level] + count;
    }
}

uint32_t drape_level_for(const Draping *draping, float pixels_per_unit) {
    const Affine *into = &draping->from_positions;
    double texels_per_unit = sqrt(fabs(into->m[0][0] * into->m[1][1] - into->m[0][1] * into->m[1][0]));
    return (uint32_t)ilogb(clamp(widest_texel * texels_per_unit / pixels_per_unit, 1, 1 << DRAPE_MAX_LEVELS));
}

// Filtering reads a texel to each side.
static uint32_t tile_at(double pixel, double margin, size_t side, uint32_t level) {
    return (uint32_t)clamp((ldexp(pixel, -(int)level) + margin) / DRAPE_TILE, 0,
                           (double)drape_tiles(side, level) - 1);
}

DrapeWindow drape_window_under(const Draping *draping, Bounds box, uint32_t level) {
    const Drape *drape = draping->drape;
    Bounds reach = bounds_transform(box, &draping->from_positions);
    for (; level + 1 < drape->level_count; level++) {
        DrapeWindow window = {level, tile_at(reach.min.x, -1, drape->width, level),
                              tile_at(reach.min.y, -1, drape->height, level)};
        if (tile_at(reach.max.x, 1, drape->width, level) <= window.column + 1 &&
            tile_at(reach.max.y, 1, drape->height, level) <= window.row + 1)
            return window;
    }
    return (DrapeWindow){drape->level_count - 1, 0, 0};
}

void drape_window_transform(const Draping *draping, DrapeWindow window, float transform[2][3]) {
    for (int axis = 0; axis < 2; axis++) {
        size_t side = axis ? draping->drape->height : draping->drape->width,
               tile = axis ? window.row : window.column;
        double first = ldexp((double)(tile * DRAPE_TILE), (int)window.level);
        double span = ldexp((double)drape_span(side, window.level, tile, 2), (int)window.level);
        const double *row = draping->from_uvs.m[axis];
        transform[axis][0] = (float)(row[0] / span);
        transform[axis][1] = (float)(row[1] / span);
        transform[axis][2] = (float)((row[3] - first) / span);
    }
}
