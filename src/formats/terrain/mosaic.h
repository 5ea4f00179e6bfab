// The grids of one load, as tiles of one terrain: they are joined at their seams, and share a drape.
#pragma once

#include "formats/overflow.h"
#include "formats/terrain/grid.h"
#include "scene/height_field.h"

typedef struct {
    size_t width, height;
    Lattice lattice; // in the scene
    Lattice in_file; // as a drape's coordinates are; the same if the file does not place it
    bool is_placed;
    size_t instance;    // of its surface
    HeightField *paged; // NULL unless that lies in pages
} MosaicTile;

// Start from {0}.
struct Mosaic {
    MosaicTile *tiles;
    size_t count, capacity;
    size_t instances_before; // in the scene that the file being read will be merged into
};

// Notes the grid whose surface is the scene's last instance.
bool mosaic_add(Mosaic *mosaic, const Grid *grid, const Lattice *in_file, HeightField *paged,
                const Scene *scene, Error *error);

// Once all the files are in the scene.
bool mosaic_finish(const Mosaic *mosaic, const LoadDef *def, Scene *scene, Error *error);
void mosaic_release(Mosaic *mosaic);

// The steps of that.
bool mosaic_lay_drape(const Mosaic *mosaic, const LoadDef *def, Scene *scene, Error *error);
bool mosaic_close_seams(const Mosaic *mosaic, Scene *scene, Error *error);

// NULL unless the load's drape is too large for one texture. Then every grid under it must lie in pages too.
static inline const DrapePages *mosaic_paged_drape(const LoadDef *def) {
    return def->drape_path && def->overflow ? def->overflow->take_drape(def->overflow->context, def) : NULL;
}

static inline Mesh *mosaic_surface(const MosaicTile *tile, const Scene *scene) {
    return &scene->meshes[scene->instances[tile->instance].mesh];
}

// The ground that a tile's cells cover, in one of its two lattices, at a height of 0.
static inline Bounds mosaic_extent(const MosaicTile *tile, const Lattice *lattice) {
    Affine place = lattice_transform(lattice);
    return bounds_transform(
        (Bounds){{-0.5, -0.5, 0}, {(double)tile->width - 0.5, (double)tile->height - 0.5, 0}}, &place);
}

static inline bool extents_meet(Bounds a, Bounds b, double slack) {
    return a.min.x < b.max.x + slack && b.min.x < a.max.x + slack && a.min.y < b.max.y + slack &&
           b.min.y < a.max.y + slack;
}
