#include "formats/terrain/mosaic.h"

#include "base/memory.h"

bool mosaic_add(Mosaic *mosaic, const Grid *grid, const Lattice *in_file, HeightField *paged,
                const Scene *scene, Error *error) {
    if (!ARRAY_RESERVE(mosaic->tiles, mosaic->capacity, mosaic->count + 1)) return error_out_of_memory(error);
    const Raster *raster = &grid->raster;
    mosaic->tiles[mosaic->count++] = (MosaicTile){grid->width,
                                                  grid->height,
                                                  raster->lattice,
                                                  raster->is_placed ? *in_file : raster->lattice,
                                                  raster->is_placed,
                                                  mosaic->instances_before + scene->instance_count - 1,
                                                  paged};
    return true;
}

static void share_ramp(const Mosaic *mosaic, const Scene *scene) {
    HeightRange range = {INFINITY, -INFINITY};
    for (size_t i = 0; i < mosaic->count; i++) {
        const Colouring *colouring = &mosaic_surface(&mosaic->tiles[i], scene)->colouring;
        range = (HeightRange){fmin(range.low, colouring->low), fmax(range.high, colouring->high)};
    }
    for (size_t i = 0; i < mosaic->count; i++) {
        Colouring *colouring = &mosaic_surface(&mosaic->tiles[i], scene)->colouring;
        colouring->low = range.low;
        colouring->high = range.high;
    }
}

bool mosaic_finish(const Mosaic *mosaic, const LoadDef *def, Scene *scene, Error *error) {
    if (mosaic->count == 0) return true;
    share_ramp(mosaic, scene);
    return (!def->drape_path || mosaic_lay_drape(mosaic, def, scene, error)) &&
           mosaic_close_seams(mosaic, scene, error);
}

void mosaic_release(Mosaic *mosaic) {
    free(mosaic->tiles);
    *mosaic = (Mosaic){0};
}
