#include "formats/terrain/grid.h"

#include "base/memory.h"
#include "base/stamp.h"
#include "formats/common/reference.h"
#include "formats/overflow.h"
#include "formats/terrain/mosaic.h"

#include <inttypes.h>

// A picture's cells are sized so that its relief is this fraction of its longer side, as in real mountains.
#define PLEASANT_RELIEF 0.15

static bool check_size(uint64_t width, uint64_t height, size_t most, Error *error) {
    return width <= most / height ||
           error_set(error, "%" PRIu64 " by %" PRIu64 " cells are more than the limit of %zu", width, height,
                     most);
}

bool grid_set_size(Grid *grid, uint64_t width, uint64_t height, Error *error) {
    if (width < 2 || height < 2)
        return error_set(error, "terrain needs at least 2 by 2 cells, not %" PRIu64 " by %" PRIu64, width,
                         height);
    if (!check_size(width, height, grid->read ? GRID_MAX_STREAMED_CELLS : GRID_MAX_CELLS, error))
        return false;
    grid->width = width;
    grid->height = height;
    return true;
}

bool grid_allocate(Grid *grid, Error *error) {
    if (!check_size(grid->width, grid->height, GRID_MAX_CELLS, error)) return false;
    grid->heights = memory_array(grid->width * grid->height, sizeof *grid->heights);
    return grid->heights || error_out_of_memory(error);
}

static HeightRange grid_range(const Grid *grid) {
    float low = INFINITY, high = -INFINITY;
    for (size_t i = 0; i < grid->width * grid->height; i++) {
        float height = grid->heights[i];
        if (!isfinite(height)) continue;
        low = height < low ? height : low;
        high = height > high ? height : high;
    }
    return (HeightRange){low, high};
}

// Of the cells' centres.
static Bounds grid_bounds(const Grid *grid, HeightRange range) {
    Affine place = lattice_transform(&grid->raster.lattice);
    return bounds_transform(
        (Bounds){{0, 0, range.low}, {(double)grid->width - 1, (double)grid->height - 1, range.high}}, &place);
}

static Vec3 grid_centre(const Grid *grid) { return bounds_centre(grid_bounds(grid, (HeightRange){0, 0})); }

// Those that lie in pages are scaled when they are loaded.
static void scale_heights(Grid *grid, HeightField *paged, HeightRange *range, double scale, double offset) {
    if (scale == 1 && offset == 0) return;
    if (paged) paged->scale *= scale, paged->offset = paged->offset * scale + offset;
    for (size_t i = 0; !paged && i < grid->width * grid->height; i++)
        grid->heights[i] = (float)(grid->heights[i] * scale + offset);
    double from = range->low * scale + offset, to = range->high * scale + offset;
    *range = (HeightRange){fmin(from, to), fmax(from, to)};
}

static void guess_system(Grid *grid, HeightRange range, const LoadDef *def, Scene *scene) {
    Raster *raster = &grid->raster;
    double cell = vec3_length(raster->lattice.across);
    if (!raster->is_placed || raster->crs.kind != CRS_UNSTATED ||
        !crs_looks_like_degrees(grid_bounds(grid, range), cell, 0.001))
        return;
    raster->crs.kind = CRS_DEGREES;
    if (def->cell_size == 0)
        scene_warn(scene,
                   "the cell size of %g is taken as degrees; a .prj file or --cell-size says otherwise",
                   cell);
}

static bool place(Grid *grid, HeightRange range, Vec3 scale, const LoadDef *def, Error *error) {
    Lattice *lattice = &grid->raster.lattice;
    Affine to_lengths = affine_scaling(scale);
    *lattice =
        (Lattice){affine_point(&to_lengths, lattice->first), affine_point(&to_lengths, lattice->across),
                  affine_point(&to_lengths, lattice->down)};
    if (!grid->raster.is_placed) {
        double side = (double)(grid->width > grid->height ? grid->width : grid->height) - 1;
        double cell = range.high > range.low ? (range.high - range.low) / (PLEASANT_RELIEF * side) : 1;
        if (def->cell_size > 0) cell = def->cell_size;
        *lattice = (Lattice){{0, cell * (double)(grid->height - 1), 0}, {cell, 0, 0}, {0, -cell, 0}};
    } else if (def->cell_size > 0) {
        lattice->across = vec3_scale(vec3_normalize(lattice->across), def->cell_size);
        lattice->down = vec3_scale(vec3_normalize(lattice->down), def->cell_size);
    }
    return (isnormal(vec3_cross(lattice->across, lattice->down).z) && vec3_is_finite(grid_centre(grid))) ||
           error_set(error, "the grid's position or cell size is unusable");
}

static Mesh paged_mesh_of(const Grid *grid, const GridPages *pages, Vec3 centre, HeightRange range,
                          const LoadDef *def) {
    const Lattice *lattice = &grid->raster.lattice;
    pages->field->first = vec3_sub(lattice->first, centre);
    pages->field->across = lattice->across;
    pages->field->down = lattice->down;
    pages->field->has_uvs = def->drape_path;
    Mesh mesh = grid_mesh_outline(grid, centre, range, def);
    mesh.paged = paged_retain(pages->paged);
    return mesh;
}

// `pages` is zeroed for a grid that stays in memory.
static bool add_surface(Grid *grid, const GridPages *pages, const LoadDef *def, Scene *scene, Error *error) {
    HeightRange range = pages->paged ? (HeightRange){pages->low, pages->high} : grid_range(grid);
    if (range.low > range.high) return error_set(error, "every cell is marked as having no data");
    scale_heights(grid, pages->field, &range, grid->raster.scale, grid->raster.offset);
    if (!isfinite((float)(range.high - range.low)))
        return error_set(error, "the heights' scale or offset is unusable");
    guess_system(grid, range, def, scene);
    Lattice in_file = grid->raster.lattice;
    Vec3 scale = crs_scale(&grid->raster.crs, grid_centre(grid).y, def, scene);
    scale_heights(grid, pages->field, &range, scale.z, 0);
    if (!place(grid, range, scale, def, error)) return false;
    if (def->vertical_scale != 0) scale_heights(grid, pages->field, &range, def->vertical_scale, 0);

    scene->up = (Vec3){0, 0, 1};
    Material material = material_default();
    material.base = (Colour){1, 1, 1, 1};
    material.roughness = 1;
    material.unpainted = false;
    Vec3 centre = grid_centre(grid);
    Mesh mesh = pages->paged ? paged_mesh_of(grid, pages, centre, range, def) : (Mesh){0};
    bool added = (mesh.paged || grid_mesh(grid, centre, range, def, &mesh, error)) &&
                 scene_add_model(scene, &mesh, &material, centre, def->pool, error);
    mesh_release(&mesh);
    return added && mosaic_add(def->mosaic, grid, &in_file, pages->field, scene, error);
}

static bool copy_rows(void *context, size_t first_row, size_t row_count, float *samples, Error *error) {
    (void)error;
    const Grid *grid = context;
    for (size_t i = 0; i < row_count * grid->width; i++) {
        float sample = grid->heights[first_row * grid->width + i];
        samples[i] = isfinite(sample) ? sample : NAN;
    }
    return true;
}

// As add_surface() will place it, unless that depends on the heights.
static bool foresee_place(const Grid *grid, const LoadDef *def, Scene *scene, Affine *to_scene) {
    Grid copy = *grid;
    const HeightRange level = {0, 0};
    if (!grid->raster.is_placed && def->cell_size == 0) return false;
    guess_system(&copy, level, def, scene);
    Vec3 scale = crs_scale(&copy.raster.crs, grid_centre(&copy).y, def, scene);
    Error ignored;
    if (!place(&copy, level, scale, def, &ignored)) return false;
    *to_scene = lattice_transform(&copy.raster.lattice);
    double rise = scale.z * (def->vertical_scale != 0 ? def->vertical_scale : 1);
    to_scene->m[2][2] = rise * grid->raster.scale;
    to_scene->m[2][3] = rise * grid->raster.offset;
    return true;
}

static bool take_heights(Grid *grid, const InputFile *input, GridPages *pages, Scene *scene, Error *error) {
    if (!input_overflows(input, mosaic_paged_drape(input->def) ? INFINITY
                                                               : (double)grid->width * (double)grid->height))
        return grid->heights || (grid_allocate(grid, error) &&
                                 grid->read(grid->context, 0, grid->height, grid->heights, error));
    Affine to_scene;
    GridStream stream = {.input = input,
                         .width = grid->width,
                         .height = grid->height,
                         .digest = grid->digest,
                         .band_rows = grid->band_rows,
                         .read = grid->read,
                         .context = grid->context,
                         .place = foresee_place(grid, input->def, scene, &to_scene) ? &to_scene : NULL,
                         .read_overview = grid->read_overview};
    if (grid->heights) stream.band_rows = 1, stream.read = copy_rows, stream.context = grid;
    const double holes[] = {grid->raster.has_no_data, grid->raster.no_data};
    DIGEST_ADD(stream.digest, holes);
    const Overflow *overflow = input->def->overflow;
    return overflow->take_grid(overflow->context, &stream, pages, error);
}

bool grid_find_references(const InputFile *input, Scene *scene, Error *error) {
    (void)error;
    File mask;
    if (reference_open_sidecar(input, "msk", &mask)) file_close(&mask);
    raster_describe(input, NULL, scene);
    return true;
}

bool grid_finish(Grid *grid, bool ok, const InputFile *input, Scene *scene, Error *error) {
    GridPages pages = {0};
    ok = ok && take_heights(grid, input, &pages, scene, error) && input_check_cancelled(input, error) &&
         add_surface(grid, &pages, input->def, scene, error);
    paged_release(pages.paged);
    free(grid->heights);
    grid->heights = NULL;
    return ok;
}
