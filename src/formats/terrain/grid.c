#include "formats/terrain/grid.h"

#include "base/file.h"
#include "base/memory.h"
#include "formats/common/image.h"

#include <inttypes.h>

// A picture's cells are sized so that its relief is this fraction of its longer side, as in real mountains.
#define PLEASANT_RELIEF 0.15

// WGS 84.
#define EARTH_RADIUS 6378137.0
#define ECCENTRICITY_SQUARED 0.00669437999014

bool grid_set_size(Grid *grid, uint64_t width, uint64_t height, Error *error) {
    if (width < 2 || height < 2)
        return error_set(error, "terrain needs at least 2 by 2 cells, not %" PRIu64 " by %" PRIu64, width,
                         height);
    if (width > GRID_MAX_CELLS / height)
        return error_set(error, "%" PRIu64 " by %" PRIu64 " cells are more than the limit of %zu", width,
                         height, GRID_MAX_CELLS);
    grid->width = width;
    grid->height = height;
    return true;
}

bool grid_allocate(Grid *grid, Error *error) {
    grid->heights = memory_array(grid->width * grid->height, sizeof *grid->heights);
    return grid->heights || error_out_of_memory(error);
}

HeightRange grid_range(const Grid *grid) {
    float low = INFINITY, high = -INFINITY;
    for (size_t i = 0; i < grid->width * grid->height; i++) {
        float height = grid->heights[i];
        if (!isfinite(height)) continue;
        low = height < low ? height : low;
        high = height > high ? height : high;
    }
    return (HeightRange){low, high};
}

static Vec3 grid_centre(const Grid *grid) {
    return vec3_add_scaled(vec3_add_scaled(grid->first, grid->across, (double)(grid->width - 1) / 2),
                           grid->down, (double)(grid->height - 1) / 2);
}

// An equirectangular projection that is true at one latitude: the first grid's, so that tiles join.
static void project_degrees(Grid *grid, const LoadDef *def) {
    double latitude = clamp(grid_centre(grid).y, -89, 89);
    if (def->true_latitude && isnan(*def->true_latitude)) *def->true_latitude = latitude;
    latitude = radians(def->true_latitude ? *def->true_latitude : latitude);
    double squeeze = 1 - ECCENTRICITY_SQUARED * sin(latitude) * sin(latitude);
    double across_meridian = EARTH_RADIUS / sqrt(squeeze);
    Affine metres =
        affine_scaling((Vec3){radians(across_meridian * cos(latitude)),
                              radians(across_meridian * (1 - ECCENTRICITY_SQUARED) / squeeze), 1});
    grid->first = affine_point(&metres, grid->first);
    grid->across = affine_point(&metres, grid->across);
    grid->down = affine_point(&metres, grid->down);
}

static bool place(Grid *grid, HeightRange range, const LoadDef *def, Error *error) {
    if (grid->units == GRID_DEGREES) project_degrees(grid, def);
    if (grid->units == GRID_UNPLACED) {
        double side = (double)(grid->width > grid->height ? grid->width : grid->height) - 1;
        double cell = range.high > range.low ? (range.high - range.low) / (PLEASANT_RELIEF * side) : 1;
        if (def->cell_size > 0) cell = def->cell_size;
        grid->first = (Vec3){0, cell * (double)(grid->height - 1), 0};
        grid->across = (Vec3){cell, 0, 0};
        grid->down = (Vec3){0, -cell, 0};
    } else if (def->cell_size > 0) {
        grid->across = vec3_scale(vec3_normalize(grid->across), def->cell_size);
        grid->down = vec3_scale(vec3_normalize(grid->down), def->cell_size);
    }
    return (isnormal(vec3_cross(grid->across, grid->down).z) && vec3_is_finite(grid_centre(grid))) ||
           error_set(error, "the grid's position or cell size is unusable");
}

static void scale_heights(Grid *grid, HeightRange *range, double scale) {
    for (size_t i = 0; i < grid->width * grid->height; i++)
        grid->heights[i] = (float)(grid->heights[i] * scale);
    *range = grid_range(grid);
}

// As with any texture, one that cannot be read leaves the geometry standing.
static bool load_drape(const InputFile *input, Scene *scene, Material *material, Error *error) {
    const char *path = input->def->drape_path;
    File file;
    if (!file_open(&file, path, load_mapped_def(input->def), error)) {
        scene_warn(scene, "drape %s: %s", path, error->message);
        return true;
    }
    ImageRequest drape = {
        path, file.bytes, file.size, .wrap_u = WRAP_CLAMP, .wrap_v = WRAP_CLAMP, .is_drape = true};
    bool ok = image_load_all(input, &drape, 1, scene, error) &&
              (file_check_unchanged(&file, error) || error_prefix(error, "drape %s", path));
    file_close(&file);
    material->maps[MAP_BASE].texture = drape.texture;
    return ok;
}

static bool add_surface(Grid *grid, const InputFile *input, Scene *scene, Error *error) {
    const LoadDef *def = input->def;
    HeightRange range = grid_range(grid);
    if (range.low > range.high) return error_set(error, "every cell is marked as having no data");
    if (!place(grid, range, def, error)) return false;
    if (def->vertical_scale != 0 && def->vertical_scale != 1)
        scale_heights(grid, &range, def->vertical_scale);
    scene->up = (Vec3){0, 0, 1};
    if (grid->units == GRID_DEGREES) scene->unit = "m";

    Material material = material_default();
    material.base = (Colour){1, 1, 1, 1};
    material.roughness = 1;
    material.unpainted = false;
    if (def->drape_path && !load_drape(input, scene, &material, error)) return false;
    Mesh mesh = {0};
    Vec3 centre = grid_centre(grid);
    bool draped = material.maps[MAP_BASE].texture != NO_TEXTURE;
    bool added = grid_mesh(grid, centre, range, draped, def, &mesh, error) &&
                 scene_add_model(scene, &mesh, &material, centre, def->pool, error);
    mesh_release(&mesh);
    return added;
}

bool grid_finish(Grid *grid, bool ok, const InputFile *input, Scene *scene, Error *error) {
    ok = ok && input_check_cancelled(input, error) && add_surface(grid, input, scene, error);
    free(grid->heights);
    grid->heights = NULL;
    return ok;
}
