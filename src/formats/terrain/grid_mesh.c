// A vertex at the centre of each cell, and two triangles between each four neighbours. With one hole among
// the four, one triangle is left.
#include "formats/terrain/grid.h"

#include "base/memory.h"
#include "scene/height_field.h"

#include <string.h>

enum { CELLS_PER_TASK = 1 << 16 };

typedef struct {
    const Grid *grid;
    Vec3 first; // relative to the centre
    GridSlopes slopes;
    size_t *row_starts; // the first triangle below each row
    Mesh *mesh;
    Progress *progress;
} Job;

static void count_rows(void *context, size_t begin, size_t end, int worker) {
    (void)worker;
    const Job *job = context;
    size_t width = job->grid->width;
    for (size_t row = begin; row < end; row++) {
        const float *upper = job->grid->heights + row * width, *lower = upper + width;
        size_t count = 0;
        for (size_t x = 0; x + 1 < width; x++) {
            int holes =
                !isfinite(upper[x]) + !isfinite(upper[x + 1]) + !isfinite(lower[x]) + !isfinite(lower[x + 1]);
            count += holes < 2 ? 2 - holes : 0;
        }
        job->row_starts[row + 1] = count;
    }
}

static void make_vertices(const Job *job, size_t row) {
    const Grid *grid = job->grid;
    Mesh *mesh = job->mesh;
    size_t width = grid->width;
    const Lattice *lattice = &grid->raster.lattice;
    Vec3 start = vec3_add_scaled(job->first, lattice->down, (double)row);
    for (size_t x = 0, at = row * width; x < width; x++, at++) {
        const float *here = grid->heights + at;
        Vec3 position = vec3_add_scaled(start, lattice->across, (double)x);
        position.z = *here;
        vec3_to_floats(position, mesh->positions + 3 * at);

        float across = grid_rise(x > 0 ? here[-1] : NAN, *here, x + 1 < width ? here[1] : NAN, 1, 1);
        float down = grid_rise(row > 0 ? *(here - width) : NAN, *here,
                               row + 1 < grid->height ? here[width] : NAN, 1, 1);
        Vec3 slope = vec3_add_scaled(vec3_scale(job->slopes.across, across), job->slopes.down, down);
        vec3_to_floats((Vec3){-slope.x, -slope.y, 1}, mesh->normals + 3 * at);

        if (mesh->uvs[0]) {
            mesh->uvs[0][2 * at] = (float)(((double)x + 0.5) / (double)width);
            mesh->uvs[0][2 * at + 1] = (float)(((double)row + 0.5) / (double)grid->height);
        }
    }
}

static void make_triangles(const Job *job, size_t row) {
    const float *heights = job->grid->heights;
    uint32_t width = (uint32_t)job->grid->width;
    size_t triangle = job->row_starts[row];
    for (uint32_t at = (uint32_t)row * width, end = at + width - 1; at < end; at++) {
        GridTriangle pair[2];
        for (int i = 0, count = grid_triangles(heights, at, width, job->slopes.anticlockwise, pair);
             i < count; i++) {
            memcpy(job->mesh->indices + 3 * triangle, pair[i].corners, sizeof pair[i].corners);
            job->mesh->hidden_edges[triangle++] = pair[i].hidden_edges;
        }
    }
}

static void make_rows(void *context, size_t begin, size_t end, int worker) {
    (void)worker;
    const Job *job = context;
    if (!progress_advance(job->progress, end - begin)) return;
    for (size_t row = begin; row < end; row++) {
        make_vertices(job, row);
        if (row + 1 < job->grid->height) make_triangles(job, row);
    }
}

static bool allocate(Mesh *mesh, size_t vertices, size_t triangles, bool draped) {
    mesh->vertex_count = vertices;
    mesh->primitive_count = triangles;
    mesh->positions = memory_array(vertices, 3 * sizeof(float));
    mesh->normals = memory_array(vertices, 3 * sizeof(float));
    mesh->uvs[0] = draped ? memory_array(vertices, 2 * sizeof(float)) : NULL;
    mesh->indices = memory_array(triangles, 3 * sizeof(uint32_t));
    mesh->hidden_edges = memory_array(triangles, 1);
    return mesh->positions && mesh->normals && (mesh->uvs[0] || !draped) && mesh->indices &&
           mesh->hidden_edges;
}

Mesh grid_mesh_outline(const Grid *grid, Vec3 centre, HeightRange range, const LoadDef *def) {
    Vec3 first = vec3_sub(grid->raster.lattice.first, centre);
    Vec3 next = vec3_add_scaled(first, grid->raster.lattice.across, (double)(grid->width - 1));
    Vec3 reach = {fmax(fabs(first.x), fabs(next.x)), fmax(fabs(first.y), fabs(next.y)), 0};
    return (Mesh){.kind = PRIMITIVE_TRIANGLES,
                  .colouring = {.kind = COLOUR_BY_COORDINATE,
                                .component = 2,
                                .ramp = RAMP_LAND,
                                .low = range.low,
                                .high = range.high},
                  .bounds = {{-reach.x, -reach.y, range.low}, {reach.x, reach.y, range.high}},
                  .exaggeration = def->vertical_scale};
}

bool grid_mesh(const Grid *grid, Vec3 centre, HeightRange range, const LoadDef *def, Mesh *mesh,
               Error *error) {
    const Lattice *lattice = &grid->raster.lattice;
    *mesh = grid_mesh_outline(grid, centre, range, def);
    Job job = {.grid = grid,
               .first = vec3_sub(lattice->first, centre),
               .slopes = grid_slopes(lattice->across, lattice->down),
               .row_starts = memory_zeroed(grid->height, sizeof(size_t)),
               .mesh = mesh,
               .progress = def->progress};
    if (!job.row_starts) return error_out_of_memory(error);
    size_t grain = CELLS_PER_TASK / grid->width + 1, last = grid->height - 1;
    progress_begin(def->progress, "making the surface", grid->height);
    pool_run_ranges(def->pool, last, grain, count_rows, &job);
    for (size_t row = 0; row < last; row++) job.row_starts[row + 1] += job.row_starts[row];
    size_t triangles = job.row_starts[last];
    bool ok = allocate(mesh, grid->width * grid->height, triangles, def->drape_path);
    if (ok) pool_run_ranges(def->pool, grid->height, grain, make_rows, &job);
    free(job.row_starts);
    if (!ok) return error_out_of_memory(error);
    if (triangles < 2 * last * (grid->width - 1) || !isfinite((float)vec3_length(job.first)))
        mesh->bounds = (Bounds){0};
    return !progress_cancelled(def->progress) || error_set(error, "cancelled");
}
