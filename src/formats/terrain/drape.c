// One picture over all the tiles. Each tile's material maps the tile's own texture coordinates into it.
#include "formats/common/image.h"
#include "formats/terrain/mosaic.h"
#include "scene/texture_fill.h"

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

static Affine choose_place(const Mosaic *mosaic, const Raster *raster, const double size[2], const char *path,
                           Scene *scene) {
    if (!raster->is_placed || !mosaic->tiles[0].is_placed) return stretched_over(mosaic);
    Affine place = unit_square_on(&raster->lattice, size[0], size[1]);
    for (const MosaicTile *tile = mosaic->tiles; tile < mosaic->tiles + mosaic->count; tile++)
        if (extents_meet(bounds_transform(unit_square, &place), mosaic_extent(tile, &tile->in_file), 0))
            return place;
    scene_warn(scene,
               "drape %s: its coordinates lie off the terrain, perhaps in another system, so it is stretched "
               "over all of it",
               path);
    return stretched_over(mosaic);
}

// One window of the drape must hold a whole cell.
static void lay_pages(const MosaicTile *tile, const Affine *into, const DrapePages *pages, Scene *scene) {
    Bounds cell = bounds_transform(
        (Bounds){{0, 0, 0}, {1.0 / (double)tile->width, 1.0 / (double)tile->height, 0}}, into);
    if (!tile->paged)
        scene_warn(scene, "a drape this large is blurred on terrain that does not come straight from a file");
    else if (fmax(bounds_size(cell).x * (double)pages->width, bounds_size(cell).y * (double)pages->height) >
             DRAPE_WIDEST_CELL)
        scene_warn(scene, "the drape is blurred, since a cell of the terrain is over %d of its pixels wide",
                   DRAPE_WIDEST_CELL);
    if (!tile->paged) return;
    tile->paged->is_under_pages = true;
    tile->paged->into_drape = *into;
}

static void lay_on_tile(const MosaicTile *tile, const Affine *from_ground, int32_t texture,
                        const DrapePages *pages, Scene *scene) {
    Affine square = tile_square(tile), into = affine_multiply(from_ground, &square);
    Bounds reach = bounds_transform(unit_square, &into);
    if (!extents_meet(reach, unit_square, 0)) return;
    if (pages) lay_pages(tile, &into, pages, scene);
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

static bool add_overview(const DrapePages *pages, ImageRequest *drape, Scene *scene, Error *error) {
    if (*pages->trouble.message) scene_warn(scene, "drape %s: %s", drape->name, pages->trouble.message);
    const Texture *overview = &pages->overview;
    drape->texture = overview->texels ? (int32_t)scene->texture_count : NO_TEXTURE;
    if (!overview->texels) return true;
    scene->images_decoded++;
    TextureDef def = {texture_row(overview, 0),
                      overview->width,
                      overview->height,
                      texture_pitch(overview),
                      WRAP_CLAMP,
                      WRAP_CLAMP,
                      false};
    Texture copy;
    return texture_create(&copy, &def, error) && scene_add_texture(scene, &copy, error);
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
    const DrapePages *pages = mosaic_paged_drape(def);
    bool ok = (pages ? add_overview(pages, &drape, scene, error)
                     : image_load_all(&input, &drape, 1, scene, error)) &&
              (file_check_unchanged(&file, error) || error_prefix(error, "drape %s", path));
    file_close(&file);
    if (!ok || drape.texture == NO_TEXTURE) return ok;

    const Texture *texture = &scene->textures[drape.texture];
    const double size[2] = {pages ? (double)pages->width : texture->width,
                            pages ? (double)pages->height : texture->height};
    Affine place = choose_place(mosaic, &raster, size, path, scene), from_ground;
    if (!affine_invert(&place, &from_ground))
        return error_set(error, "drape %s: its cell size is unusable", path);
    for (size_t i = 0; i < mosaic->count; i++)
        lay_on_tile(&mosaic->tiles[i], &from_ground, drape.texture, pages, scene);
    return true;
}
