// One picture over all the tiles. Each tile's material maps the tile's own texture coordinates into it.
#include "formats/common/image.h"
#include "formats/terrain/mosaic.h"

// From the unit square over a raster's cells to the ground.
static Affine unit_square_on(const Lattice *lattice, double width, double height) {
    Affine place = lattice_transform(lattice);
    Affine cells = affine_from_columns((Vec3){width, 0, 0}, (Vec3){0, height, 0}, (Vec3){0, 0, 1},
                                       (Vec3){-0.5, -0.5, 0});
    return affine_multiply(&place, &cells);
}

static Affine tile_square(const MosaicTile *tile) {
    return unit_square_on(&tile->in_file, (double)tile->width, (double)tile->height);
}

// With north at the top. A lone tile keeps its own edges, even if it is turned.
static Affine stretched_over(const Mosaic *mosaic) {
    Bounds all = bounds_empty();
    for (size_t i = 0; i < mosaic->count; i++)
        all = bounds_union(all, mosaic_extent(&mosaic->tiles[i], &mosaic->tiles[i].in_file));
    Vec3 size = bounds_size(all);
    const Lattice *only = &mosaic->tiles[0].in_file;
    if (mosaic->count == 1 && only->across.x > 0 && only->down.y < 0) return tile_square(mosaic->tiles);
    return affine_from_columns((Vec3){size.x, 0, 0}, (Vec3){0, -size.y, 0}, (Vec3){0, 0, 1},
                               (Vec3){all.min.x, all.max.y, 0});
}

static const Bounds unit_square = {{0, 0, 0}, {1, 1, 0}};

static Affine choose_place(const Mosaic *mosaic, const Raster *raster, const Texture *texture,
                           const char *path, Scene *scene) {
    if (!raster->is_placed || !mosaic->tiles[0].is_placed) return stretched_over(mosaic);
    Affine place = unit_square_on(&raster->lattice, texture->width, texture->height);
    for (const MosaicTile *tile = mosaic->tiles; tile < mosaic->tiles + mosaic->count; tile++)
        if (extents_meet(bounds_transform(unit_square, &place), mosaic_extent(tile, &tile->in_file), 0))
            return place;
    scene_warn(scene,
               "drape %s: its coordinates lie off the terrain, perhaps in another system, so it is stretched "
               "over all of it",
               path);
    return stretched_over(mosaic);
}

static void lay_on_tile(const MosaicTile *tile, const Affine *from_ground, int32_t texture, Scene *scene) {
    Affine square = tile_square(tile), into = affine_multiply(from_ground, &square);
    Bounds reach = bounds_transform(unit_square, &into);
    if (!extents_meet(reach, unit_square, 0)) return;
    Mesh *mesh = mosaic_surface(tile, scene);
    Material *material = &scene->materials[mesh->material];
    MaterialMap *map = &material->maps[MAP_BASE];
    map->texture = texture;
    for (int row = 0; row < 2; row++)
        for (int column = 0; column < 3; column++)
            map->transform[row][column] = (float)into.m[row][column < 2 ? column : 3];
    const double rounding = 1e-6;
    bool covers = fmin(reach.min.x, reach.min.y) > -rounding && fmax(reach.max.x, reach.max.y) < 1 + rounding;
    if (covers && !scene->textures[texture].has_alpha)
        mesh->colouring.kind = COLOUR_BY_NOTHING;
    else
        material->decal = DECAL_ONCE;
}

// As with any texture, one that cannot be read leaves the geometry standing.
bool mosaic_lay_drape(const Mosaic *mosaic, const LoadDef *def, Scene *scene, Error *error) {
    const char *path = def->drape_path;
    File file;
    if (!file_open(&file, path, load_mapped_def(def), error)) {
        scene_warn(scene, "drape %s: %s", path, error->message);
        return true;
    }
    InputFile input = {.path = path, .def = def};
    ImageRequest drape = {
        path, file.bytes, file.size, .wrap_u = WRAP_CLAMP, .wrap_v = WRAP_CLAMP, .is_drape = true};
    TiffStream tiff = {0};
    bool is_tiff = tiff_has_signature(file.bytes, file.size) && tiff_open(&tiff, file.bytes, file.size);
    Raster raster = raster_describe(&input, is_tiff ? &tiff : NULL, scene);
    tiff_close(&tiff);
    bool ok = image_load_all(&input, &drape, 1, scene, error) &&
              (file_check_unchanged(&file, error) || error_prefix(error, "drape %s", path));
    file_close(&file);
    if (!ok || drape.texture == NO_TEXTURE) return ok;

    Affine place = choose_place(mosaic, &raster, &scene->textures[drape.texture], path, scene), from_ground;
    if (!affine_invert(&place, &from_ground))
        return error_set(error, "drape %s: its cell size is unusable", path);
    for (size_t i = 0; i < mosaic->count; i++)
        lay_on_tile(&mosaic->tiles[i], &from_ground, drape.texture, scene);
    return true;
}
