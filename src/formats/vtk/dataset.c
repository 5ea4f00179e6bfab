#include "formats/vtk/dataset.h"

#include "base/error.h"
#include "base/memory.h"
#include "base/scalar.h"
#include "base/vec.h"
#include "formats/common/origin.h"
#include "formats/load.h"
#include "formats/reader.h"
#include "formats/vtk/array.h"
#include "scene/cells.h"
#include "scene/field.h"
#include "scene/polygon.h"
#include "scene/scene.h"

#include <math.h>
#include <string.h>

static const char ghost_name[] = "vtkGhostType";
enum { DUPLICATE_CELL = 1, HIDDEN_POINT = 2, HIDDEN_CELL = 32 };

bool dataset_begin(Dataset *dataset, const InputFile *input, Scene *scene, Error *error) {
    *dataset =
        (Dataset){.input = input, .scene = scene, .cells = cell_mesh_create(), .exact = bounds_empty()};
    return dataset->cells || error_out_of_memory(error);
}

static bool done_with(VtkArray *array, bool ok) {
    free(array->values);
    array->values = NULL;
    return ok;
}

static Vec3 point_at(const VtkArray *points, size_t index) {
    return (Vec3){vtk_array_at(points, 3 * index), vtk_array_at(points, 3 * index + 1),
                  vtk_array_at(points, 3 * index + 2)};
}

bool dataset_set_points(Dataset *dataset, VtkArray *points, Error *error) {
    CellMesh *cells = dataset->cells;
    size_t count = points->count / 3;
    if (cells->positions || (cells->sides[0] && count != cells->point_count))
        return done_with(points, error_set(error, "%zu points do not fit the grid", count));
    OriginSamples samples = {0};
    for (size_t i = 0; i < count; i += count / 1024 + 1) origin_sample(&samples, point_at(points, i));
    if (!dataset->has_origin) dataset->origin = origin_choose(&samples);
    cells->point_count = count;
    cells->positions = memory_array(count, sizeof(float[3]));
    for (size_t i = 0; cells->positions && i < count; i++)
        origin_narrow(point_at(points, i), dataset->origin, cells->positions + 3 * i, &dataset->exact);
    return done_with(points, cells->positions || error_out_of_memory(error));
}

bool dataset_set_sides(Dataset *dataset, const double sides[3], Error *error) {
    // A grid without fields takes a few bytes to describe, however large it is.
    double most = fmin(VTK_MAX_COUNT, (1 << 20) + 2048.0 * (double)dataset->input->size), count = 1;
    CellMesh *cells = dataset->cells;
    if (cells->sides[0] || cells->positions || cells->starts)
        return error_set(error, "the grid's size must come first, and once");
    for (int axis = 0; axis < 3; axis++) count *= sides[axis] >= 1 ? floor(sides[axis]) : NAN;
    if (!(count <= most))
        return error_set(error, "a grid of %g by %g by %g points is empty, or over the limit of %.0f",
                         sides[0], sides[1], sides[2], most);
    cells->point_count = cells->cell_count = 1;
    for (int axis = 0; axis < 3; axis++) {
        cells->sides[axis] = (size_t)sides[axis];
        cells->point_count *= cells->sides[axis];
        cells->cell_count *= cells->sides[axis] - (cells->sides[axis] > 1);
    }
    return true;
}

bool dataset_set_axis(Dataset *dataset, int axis, VtkArray *places, Error *error) {
    CellMesh *cells = dataset->cells;
    if (cells->axes[axis] || places->count != cells->sides[axis] || places->count == 0)
        return done_with(places, error_set(error, "%zu coordinates do not fit the grid", places->count));
    OriginSamples samples = {0};
    origin_sample(&samples, vec3_axis(axis, vtk_array_at(places, 0)));
    origin_sample(&samples, vec3_axis(axis, vtk_array_at(places, places->count - 1)));
    if (!dataset->has_origin) dataset->origin = vec3_add(dataset->origin, origin_choose(&samples));
    float *own = cells->axes[axis] = memory_array(places->count, sizeof *own);
    for (size_t i = 0; own && i < places->count; i++)
        own[i] = (float)(vtk_array_at(places, i) - vec3_dot(dataset->origin, vec3_axis(axis, 1)));
    return done_with(places, own || error_out_of_memory(error));
}

bool dataset_set_lattice(Dataset *dataset, const Affine *from_indices, const double first[3], Error *error) {
    CellMesh *cells = dataset->cells;
    Vec3 corner = affine_column(from_indices, 3);
    if (!vec3_is_finite(corner)) return error_set(error, "the grid's origin is not finite");
    if (!dataset->has_origin) dataset->origin = corner;
    Affine shift = affine_translation(vec3_scale(dataset->origin, -1));
    cells->turn = affine_multiply(&shift, from_indices);
    for (int axis = 0; axis < 3; axis++) {
        free(cells->axes[axis]);
        cells->axes[axis] = memory_array(cells->sides[axis], sizeof(float));
        if (!cells->axes[axis]) return error_out_of_memory(error);
        for (size_t i = 0; i < cells->sides[axis]; i++)
            cells->axes[axis][i] = (float)(first[axis] + (double)i);
    }
    return true;
}

// What is no index becomes NO_NODE, which no mesh has.
static void narrow_indices(const VtkArray *from, size_t first, uint32_t *to) {
    if (scalar_size(from->type) == sizeof *to && from->type != SCALAR_FLOAT32) {
        memcpy(to, from->values + first * sizeof *to, (from->count - first) * sizeof *to);
        return;
    }
    for (size_t i = first; i < from->count; i++) {
        double value = vtk_array_at(from, i);
        to[i - first] = value >= 0 && value < NO_NODE ? (uint32_t)value : NO_NODE;
    }
}

static bool append_cells(CellMesh *cells, const VtkArray *ends, size_t first, const VtkArray *nodes,
                         uint8_t type, Error *error) {
    size_t before = cells->cell_count, count = ends->count - first,
           base = cells->starts ? cells->starts[before] : 0;
    if (cells->sides[0] || before + count > VTK_MAX_COUNT || base + nodes->count >= NO_NODE)
        return error_set(error, cells->sides[0] ? "a grid has no list of cells" : "there are too many cells");
    if (!memory_reserve(&cells->starts, &(size_t){0}, before + count + 1, sizeof *cells->starts) ||
        !memory_reserve(&cells->types, &(size_t){0}, before + count + 1, 1) ||
        !memory_reserve(&cells->nodes, &(size_t){0}, base + nodes->count + 1, sizeof *cells->nodes))
        return error_out_of_memory(error);
    uint32_t *starts = cells->starts + before;
    *starts = (uint32_t)base;
    narrow_indices(nodes, 0, cells->nodes + base);
    narrow_indices(ends, first, starts + 1);
    for (size_t i = 1; i <= count; i++) {
        if (starts[i] > nodes->count || starts[i] + base < starts[i - 1])
            return error_set(error, "cell %zu has a wrong offset", i - 1);
        starts[i] += (uint32_t)base;
    }
    memset(cells->types + before, type, count);
    cells->cell_count += count;
    return true;
}

bool dataset_add_cells(Dataset *dataset, VtkArray *ends, size_t first, VtkArray *nodes, uint8_t type,
                       Error *error) {
    return done_with(ends, done_with(nodes, ends->count <= first || append_cells(dataset->cells, ends, first,
                                                                                 nodes, type, error)));
}

bool dataset_set_types(Dataset *dataset, VtkArray *types, Error *error) {
    CellMesh *cells = dataset->cells;
    if (types->count != cells->cell_count || cells->sides[0])
        return done_with(
            types, error_set(error, "there are %zu types for %zu cells", types->count, cells->cell_count));
    for (size_t i = 0; i < types->count; i++)
        cells->types[i] = (uint8_t)fmin(fmax(vtk_array_at(types, i), 0), UINT8_MAX);
    return done_with(types, true);
}

bool dataset_wants_field(const Dataset *dataset, const char *name, FieldDomain domain, size_t components) {
    if (strcmp(name, ghost_name) == 0) return components == 1;
    if (!*name || components == 0) return false;
    bool is_wanted = load_wants_field(dataset->input->def, name) || strcmp(name, dataset->shown[domain]) == 0;
    if (is_wanted && components > FIELD_MAX_COMPONENTS)
        scene_warn(dataset->scene, "the field '%.60s' is left out: it has more than %d components", name,
                   FIELD_MAX_COMPONENTS);
    return is_wanted && components <= FIELD_MAX_COMPONENTS;
}

bool dataset_add_field(Dataset *dataset, const char *name, FieldDomain domain, size_t components,
                       VtkArray *values, Error *error) {
    enum { MOST_FIELDS = 4096 };
    CellMesh *cells = dataset->cells;
    size_t count = domain == FIELD_ON_POINTS ? cells->point_count : cells->cell_count;
    if (values->count != count * components)
        return done_with(values, error_set(error, "it has %zu values for %zu %s", values->count / components,
                                           count, domain == FIELD_ON_POINTS ? "points" : "cells"));
    if (cells->field_count == MOST_FIELDS)
        return done_with(values, error_set(error, "more than %d fields", MOST_FIELDS));
    if (!memory_reserve(&cells->fields, &(size_t){0}, cells->field_count + 1, sizeof(Field)))
        return done_with(values, error_out_of_memory(error));
    Field *field = &cells->fields[cells->field_count++];
    *field = field_named(name, domain, values->type, (uint32_t)components);
    field->values = values->values;
    values->values = NULL;
    return true;
}

static bool has_points(const CellMesh *cells, const uint32_t *nodes, uint32_t count) {
    uint32_t highest = 0;
    for (uint32_t i = 0; i < count; i++) highest = nodes[i] > highest ? nodes[i] : highest;
    return count == 0 || highest < cells->point_count;
}

static bool is_sound(const CellMesh *cells, const MeshCell *cell) {
    if (cell->type != CELL_POLYHEDRON)
        return has_points(cells, cell->nodes, cell->count) &&
               (cell->shape->faces ? cell->count >= cell_least_nodes(cell->shape) : true);
    for (uint32_t at = 1; at < cell->count; at += cell->nodes[at] + 1)
        if (cell->nodes[at] >= cell->count - at || cell->nodes[at] > POLYGON_MAX_CORNERS ||
            !has_points(cells, cell->nodes + at + 1, cell->nodes[at]))
            return false;
    return true;
}

static bool check_cells(Dataset *dataset, Error *error) {
    CellMesh *cells = dataset->cells;
    bool is_met[UINT8_MAX + 1] = {[CELL_EMPTY] = true};
    for (size_t i = 0; i < cells->cell_count; i++) {
        MeshCell cell;
        cell_mesh_get(cells, i, &cell);
        if (!is_sound(cells, &cell))
            return error_set(error, "cell %zu has too few points, or one that does not exist", i);
        if (cell.shape->dimension == 2 && cell.type != CELL_STRIP && cell.count > POLYGON_MAX_CORNERS)
            return error_set(error, "cell %zu has more than %d corners", i, POLYGON_MAX_CORNERS);
        if (!is_met[cell.type] && !cell.shape->is_known)
            scene_warn(dataset->scene, "cells of type %d are left out", cell.type);
        if (!is_met[cell.type] && cell.shape->is_simplified)
            scene_warn(dataset->scene,
                       "Lagrange and Bézier cells are drawn straight, with the values at their corners");
        if (!is_met[cell.type] && cell.type == CELL_QUADRATIC_POLYGON)
            scene_warn(dataset->scene, "quadratic polygons are drawn straight");
        is_met[cell.type] = true;
        if (cell.count < cell.shape->corner_count) cells->types[i] = CELL_EMPTY;
    }
    return true;
}

static bool empty_ghosts(CellMesh *cells, const Field *ghosts) {
    for (size_t i = 0; i < cells->cell_count; i++) {
        MeshCell cell = {0};
        if (ghosts->domain == FIELD_ON_POINTS && !cells->starts) cell_mesh_get(cells, i, &cell);
        bool is_ghost =
            ghosts->domain == FIELD_ON_CELLS &&
            ((const uint8_t *)ghosts->values)[i * field_stride(ghosts)] & (DUPLICATE_CELL | HIDDEN_CELL);
        for (uint32_t k = 0; k < cell.count; k++)
            is_ghost |=
                (((const uint8_t *)ghosts->values)[cell.nodes[k] * field_stride(ghosts)] & HIDDEN_POINT) != 0;
        if (is_ghost && !cells->types) {
            cells->types = memory_array(cells->cell_count, 1);
            if (!cells->types) return false;
            memset(cells->types, CELL_VOXEL, cells->cell_count);
        }
        if (is_ghost) cells->types[i] = CELL_EMPTY;
    }
    return true;
}

bool dataset_check(Dataset *dataset, Error *error) {
    CellMesh *cells = dataset->cells;
    if (!cells->positions && cells->point_count + cells->cell_count > 0 &&
        !(cells->axes[0] && cells->axes[1] && cells->axes[2]))
        return error_set(error, "it has no points");
    if (cells->starts && !check_cells(dataset, error)) return false;
    for (size_t i = 0; i < cells->field_count;) {
        Field *field = &cells->fields[i];
        if (strcmp(field->name, ghost_name) != 0 && ++i) continue;
        if (!empty_ghosts(cells, field)) return error_out_of_memory(error);
        field_release(field);
        memmove(field, field + 1, (--cells->field_count - i) * sizeof *field);
    }
    return true;
}
