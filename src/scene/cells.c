#include "scene/cells.h"

#include "base/memory.h"
#include "base/pool.h"
#include "base/vec.h"
#include "scene/field.h"

#include <string.h>

#define TETRAHEDRON "013 123 203 021 "
#define HEXAHEDRON "0473 1265 0154 3762 0321 4567 "
#define WEDGE "012 354 0341 1452 2530 "
#define PYRAMID "0321 014 124 234 304 "
#define HEXAHEDRON_EDGES "011223304556677404152637"
#define WEDGE_EDGES "011220344553031425"
#define PYRAMID_EDGES "0112233004142434"
#define SHAPE(...) \
    { __VA_ARGS__, .is_known = true }
// Lagrange's cells, and seven numbers later Bézier's.
#define OF_ANY_ORDER(type, ...)                         \
    [type] = SHAPE(__VA_ARGS__, .is_simplified = true), \
    [(type) + 7] = SHAPE(__VA_ARGS__, .is_simplified = true)

static const CellShape shapes[UINT8_MAX + 1] = {
    [1] = SHAPE(NULL, "", 0, 1),
    [CELL_POLY_VERTEX] = SHAPE(NULL, "", 0, 1),
    [CELL_LINE] = SHAPE(NULL, "", 1, 2),
    [CELL_POLY_LINE] = SHAPE(NULL, "", 1, 2),
    [5] = SHAPE("012 ", "", 2, 3),
    [CELL_STRIP] = SHAPE(NULL, "", 2, 3),
    [CELL_POLYGON] = SHAPE(NULL, "", 2, 3),
    [CELL_PIXEL] = SHAPE("0132 ", "", 2, 4),
    [9] = SHAPE("0123 ", "", 2, 4),
    [10] = SHAPE(TETRAHEDRON, "", 3, 4),
    [CELL_VOXEL] = SHAPE("0462 1375 0154 2673 0231 4576 ", "", 3, 8),
    [12] = SHAPE(HEXAHEDRON, "", 3, 8),
    [13] = SHAPE(WEDGE, "", 3, 6),
    [14] = SHAPE(PYRAMID, "", 3, 5),
    [15] = SHAPE("04321 56789 0165 1276 2387 3498 4059 ", "", 3, 10),
    [16] = SHAPE("054321 6789ab 0176 1287 2398 34a9 45ba 506b ", "", 3, 12),
    [21] = SHAPE(NULL, "", 1, 3),
    [22] = SHAPE("012 ", "011220", 2, 3),
    [23] = SHAPE("0123 ", "01122330", 2, 4),
    [24] = SHAPE(TETRAHEDRON, "011220031323", 3, 4),
    [25] = SHAPE(HEXAHEDRON, HEXAHEDRON_EDGES, 3, 8),
    [26] = SHAPE(WEDGE, WEDGE_EDGES, 3, 6),
    [27] = SHAPE(PYRAMID, PYRAMID_EDGES, 3, 5),
    [28] = SHAPE("0123 ", "01122330", 2, 4, 0, 1),
    [29] = SHAPE(HEXAHEDRON, HEXAHEDRON_EDGES, 3, 8, 0, 6),
    [30] = SHAPE("0123 ", "0123", 2, 4),
    [31] = SHAPE(WEDGE, "011220344553", 3, 6),
    [32] = SHAPE(WEDGE, WEDGE_EDGES, 3, 6, 2, 3),
    [33] = SHAPE(HEXAHEDRON, HEXAHEDRON_EDGES, 3, 8, 0, 4),
    [34] = SHAPE("012 ", "011220", 2, 3, 0, 1),
    [35] = SHAPE(NULL, "", 1, 4),
    [CELL_QUADRATIC_POLYGON] = SHAPE(NULL, "", 2, 6),
    [37] = SHAPE(PYRAMID, PYRAMID_EDGES, 3, 5, 0, 5),
    [CELL_POLYHEDRON] = SHAPE(NULL, "", 3, 1),
    OF_ANY_ORDER(68, NULL, "", 1, 2),
    OF_ANY_ORDER(69, "012 ", "", 2, 3),
    OF_ANY_ORDER(70, "0123 ", "", 2, 4),
    OF_ANY_ORDER(71, TETRAHEDRON, "", 3, 4),
    OF_ANY_ORDER(72, HEXAHEDRON, "", 3, 8),
    OF_ANY_ORDER(73, WEDGE, "", 3, 6),
    OF_ANY_ORDER(74, PYRAMID, "", 3, 5),
};

const CellShape *cell_shape(uint8_t type) { return &shapes[type]; }

uint32_t cell_least_nodes(const CellShape *shape) {
    return shape->is_known ? shape->corner_count + (uint32_t)strlen(shape->edges) / 2 + shape->centre_count
                           : 0;
}

CellMesh *cell_mesh_create(void) {
    CellMesh *cells = malloc(sizeof *cells);
    if (cells) *cells = (CellMesh){.references = 1, .turn = affine_identity()};
    return cells;
}

CellMesh *cell_mesh_retain(CellMesh *cells) {
    if (cells) cells->references++;
    return cells;
}

void cell_mesh_release(CellMesh *cells) {
    if (!cells || --cells->references > 0) return;
    free(cells->positions);
    for (int axis = 0; axis < 3; axis++) free(cells->axes[axis]);
    free(cells->types);
    free(cells->starts);
    free(cells->nodes);
    fields_destroy(cells->fields, cells->field_count);
    free(cells->blocks);
    free(cells);
}

bool cell_mesh_spell_positions(CellMesh *cells) {
    if (cells->positions) return true;
    float *positions = memory_array(cells->point_count, sizeof(float[3]));
    for (size_t i = 0; positions && i < cells->point_count; i++)
        vec3_to_floats(cell_mesh_point(cells, (uint32_t)i), positions + 3 * i);
    cells->positions = positions;
    return positions;
}

// A grid that is one point thick has flat cells.
static void get_structured(const CellMesh *cells, uint32_t index, MeshCell *cell) {
    static const uint8_t types[] = {
        [1] = CELL_POLY_VERTEX, [2] = CELL_LINE, [4] = CELL_PIXEL, [8] = CELL_VOXEL};
    uint32_t rest = index, stride = 1, first = 0;
    cell->own[0] = 0;
    cell->count = 1;
    for (int axis = 0; axis < 3; stride *= (uint32_t)cells->sides[axis++]) {
        uint32_t steps = (uint32_t)cells->sides[axis] - 1;
        if (steps == 0) continue;
        first += rest % steps * stride;
        rest /= steps;
        for (uint32_t i = 0; i < cell->count; i++) cell->own[cell->count + i] = cell->own[i] + stride;
        cell->count *= 2;
    }
    for (uint32_t i = 0; i < cell->count; i++) cell->own[i] += first;
    cell->nodes = cell->own;
    cell->type = cells->types && cells->types[index] == CELL_EMPTY ? CELL_EMPTY : types[cell->count];
}

void cell_mesh_get(const CellMesh *cells, size_t index, MeshCell *cell) {
    if (cells->starts) {
        cell->type = cells->types[index];
        cell->nodes = cells->nodes + cells->starts[index];
        cell->count = cells->starts[index + 1] - cells->starts[index];
    } else {
        get_structured(cells, (uint32_t)index, cell);
    }
    cell->shape = &shapes[cell->type];
}

static void bound_blocks(void *context, size_t begin, size_t end, int worker) {
    (void)worker;
    const CellMesh *cells = context;
    for (size_t block = begin; block < end; block++) {
        Bounds box = bounds_empty();
        for (size_t i = block * CELLS_PER_BLOCK; i < (block + 1) * CELLS_PER_BLOCK && i < cells->cell_count;
             i++) {
            MeshCell cell;
            cell_mesh_get(cells, i, &cell);
            CellFace face = {.ring = cell.nodes, .count = cell.shape->dimension == 3 ? cell.count : 0};
            bool is_listed = cell.type == CELL_POLYHEDRON;
            for (uint32_t cursor = 0; is_listed ? cell_next_corners(&cell, &cursor, &face) : cursor++ == 0;)
                for (uint32_t k = 0; k < face.count; k++) {
                    Vec3 p = cell_mesh_point(cells, face.ring[k]);
                    box = bounds_union((Bounds){p, p}, box);
                }
        }
        cells->blocks[block] = box;
    }
}

bool cell_mesh_bound_blocks(CellMesh *cells, Pool *pool) {
    size_t count = (cells->cell_count + CELLS_PER_BLOCK - 1) / CELLS_PER_BLOCK;
    if (!cells->blocks) cells->blocks = memory_array(count, sizeof *cells->blocks);
    if (cells->blocks) pool_run_ranges(pool, count, 64, bound_blocks, cells);
    return cells->blocks;
}

static uint32_t node_named(const MeshCell *cell, char digit) {
    return cell->nodes[digit <= '9' ? digit - '0' : digit - 'a' + 10];
}

// In a strip, every other triangle is wound the other way.
static bool next_of_any_size(const MeshCell *cell, uint32_t *cursor, CellFace *face) {
    if (cell->type == CELL_POLYHEDRON) {
        if (*cursor + 1 >= cell->count) return false;
        face->count = cell->nodes[*cursor + 1];
        face->ring = cell->nodes + *cursor + 2;
        *cursor += face->count + 1;
        return true;
    }
    uint32_t at = (*cursor)++;
    face->ring = cell->type == CELL_STRIP ? face->own : cell->nodes;
    face->count = cell->type == CELL_STRIP ? 3 : cell->type == CELL_POLYGON ? cell->count : cell->count / 2;
    if (cell->type != CELL_STRIP || at + 2 >= cell->count) return at == 0;
    for (uint32_t i = 0; i < 3; i++) face->own[i] = cell->nodes[at + (i < 2 ? i ^ (at & 1) : i)];
    return true;
}

bool cell_next_corners(const MeshCell *cell, uint32_t *cursor, CellFace *face) {
    face->centre = NO_NODE;
    face->middles = 0;
    if (cell->shape->dimension < 2) return false;
    if (!cell->shape->faces) return next_of_any_size(cell, cursor, face);
    const char *digit = cell->shape->faces + *cursor;
    if (!*digit) return false;
    uint32_t count = 0;
    for (; *digit != ' '; digit++) face->own[count++] = node_named(cell, *digit);
    face->ring = face->own;
    face->count = count;
    *cursor += count + 1;
    return true;
}

bool cell_next_face(const MeshCell *cell, uint32_t *cursor, CellFace *face) {
    const CellShape *shape = cell->shape;
    uint32_t start = *cursor;
    if (!cell_next_corners(cell, cursor, face)) return false;
    if (!*shape->edges) return true;
    const char *corners = shape->faces + start;
    uint32_t corner_count = face->count, edge_count = (uint32_t)strlen(shape->edges) / 2, number = 0;
    face->count = 0;
    for (uint32_t i = 0; i < corner_count; i++) {
        char from = corners[i], to = corners[(i + 1) % corner_count];
        face->own[face->count++] = node_named(cell, from);
        for (size_t edge = 0; edge < edge_count; edge++) {
            const char *ends = shape->edges + 2 * edge;
            if ((ends[0] != from || ends[1] != to) && (ends[0] != to || ends[1] != from)) continue;
            face->middles |= 1U << face->count;
            face->own[face->count++] = cell->nodes[shape->corner_count + edge];
        }
    }
    for (uint32_t i = 0; i < start; i++) number += shape->faces[i] == ' ';
    if (number - shape->first_centred < shape->centre_count)
        face->centre = cell->nodes[shape->corner_count + edge_count + number - shape->first_centred];
    return true;
}
