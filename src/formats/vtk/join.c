// The pieces that the processes of a parallel run have written, as one mesh.
#include "formats/vtk/dataset.h"

#include "base/error.h"
#include "base/memory.h"
#include "base/scalar.h"
#include "base/vec.h"
#include "scene/cells.h"
#include "scene/field.h"
#include "scene/scene.h"

#include <string.h>

// Finds the first point at each place, so that the faces between pieces are seen to be shared.
typedef struct {
    const float *positions;
    uint32_t *slots; // from 1
    size_t capacity;
} Places;

static uint32_t first_at_place(const Places *places, uint32_t point, uint32_t own_start) {
    const float *position = places->positions + 3 * (size_t)point;
    uint64_t hash = 0;
    for (int axis = 0; axis < 3; axis++)
        hash =
            (hash ^ hash >> 29 ^ SCALAR_AT(uint32_t, &(float){position[axis] + 0.0F})) * 0x9E3779B97F4A7C15U;
    size_t slot = (hash >> 20) % places->capacity;
    for (; places->slots[slot]; slot = (slot + 1) % places->capacity) {
        uint32_t other = places->slots[slot] - 1;
        const float *there = places->positions + 3 * (size_t)other;
        // Within a piece, points that coincide are meant to be apart, as along a crack.
        if (there[0] == position[0] && there[1] == position[1] && there[2] == position[2])
            return other < own_start ? other : point;
    }
    if (position[0] * 0 + position[1] * 0 + position[2] * 0 == 0) places->slots[slot] = point + 1;
    return point;
}

static void append_cells(CellMesh *all, const CellMesh *piece, const uint32_t *renumbered) {
    for (size_t i = 0; i < piece->cell_count; i++) {
        MeshCell cell;
        cell_mesh_get(piece, i, &cell);
        uint32_t count = cell.type == CELL_EMPTY ? 0 : cell.count,
                 *nodes = all->nodes + all->starts[all->cell_count];
        for (uint32_t k = 0, next_count = 1; k < count; k++) {
            bool is_count = cell.type == CELL_POLYHEDRON && (k == 0 || k == next_count);
            if (is_count && k > 0) next_count += cell.nodes[k] + 1;
            nodes[k] = is_count ? cell.nodes[k] : renumbered[cell.nodes[k]];
        }
        all->types[all->cell_count] = cell.type;
        all->starts[all->cell_count + 1] = all->starts[all->cell_count] + count;
        all->cell_count++;
    }
}

static size_t length_of(const CellMesh *cells, FieldDomain domain) {
    return domain == FIELD_ON_POINTS ? cells->point_count : cells->cell_count;
}

// The field is left out unless every piece that is not empty has it alike.
static bool join_field(CellMesh *all, const Field *shape, const Dataset *pieces, size_t count) {
    Field field = *shape;
    field.values = NULL;
    if (!field_allocate(&field, length_of(all, field.domain))) return false;
    uint8_t *to = field.values;
    for (const Dataset *piece = pieces; to && piece < pieces + count; piece++) {
        const Field *own =
            fields_find(piece->cells->fields, piece->cells->field_count, field.name, field.domain);
        size_t size = length_of(piece->cells, field.domain) * field_stride(&field);
        bool fits = own && own->domain == field.domain && own->type == field.type &&
                    own->components == field.components;
        if (size > 0) to = fits ? (uint8_t *)memcpy(to, own->values, size) + size : NULL;
    }
    if (to)
        all->fields[all->field_count++] = field;
    else
        scene_warn(pieces->scene, "the field '%.60s' is left out: not every piece has it", field.name),
            field_release(&field);
    return true;
}

static bool fill(CellMesh *all, const Dataset *pieces, size_t count, const CellMesh *fullest) {
    Places places = {all->positions, memory_zeroed(2 * all->point_count + 1, sizeof(uint32_t)),
                     2 * all->point_count + 1};
    uint32_t *renumbered = memory_array(fullest->point_count, sizeof *renumbered), start = 0;
    bool ok = places.slots && renumbered;
    for (const Dataset *piece = pieces; ok && piece < pieces + count;
         start += (uint32_t)piece++->cells->point_count) {
        for (uint32_t i = 0; i < piece->cells->point_count; i++) {
            vec3_to_floats(cell_mesh_point(piece->cells, i), all->positions + 3 * (size_t)(start + i));
            renumbered[i] = first_at_place(&places, start + i, start);
        }
        append_cells(all, piece->cells, renumbered);
    }
    free(places.slots);
    free(renumbered);
    for (size_t i = 0; ok && i < fullest->field_count; i++)
        ok = join_field(all, &fullest->fields[i], pieces, count);
    return ok;
}

bool datasets_join(Dataset *pieces, size_t count, Error *error) {
    if (count == 1) return true;
    size_t points = 0, cells = 0, nodes = 0;
    const Dataset *fullest = pieces;
    for (const Dataset *piece = pieces; piece < pieces + count; piece++) {
        const CellMesh *own = piece->cells;
        points += own->point_count;
        cells += own->cell_count;
        nodes += own->starts ? own->starts[own->cell_count] : 8 * own->cell_count;
        if (own->point_count > fullest->cells->point_count) fullest = piece;
        pieces->exact = bounds_union(pieces->exact, piece->exact);
    }
    if (points > VTK_MAX_COUNT || cells > VTK_MAX_COUNT || nodes >= NO_NODE)
        return error_set(error, "there are too many cells");
    CellMesh *all = cell_mesh_create();
    if (!all) return error_out_of_memory(error);
    all->point_count = points;
    all->positions = memory_array(points, sizeof(float[3]));
    all->types = memory_array(cells, 1);
    all->starts = memory_zeroed(cells + 1, sizeof *all->starts);
    all->nodes = memory_array(nodes, sizeof *all->nodes);
    all->fields = memory_array(fullest->cells->field_count, sizeof *all->fields);
    bool ok = all->positions && all->types && all->starts && all->nodes && all->fields &&
              fill(all, pieces, count, fullest->cells);
    memmove(pieces->shown, fullest->shown, sizeof pieces->shown);
    pieces->origin = fullest->origin;
    cell_mesh_release(pieces->cells);
    pieces->cells = all;
    return ok || error_out_of_memory(error);
}
