// The plane crosses each face of a cell along a segment, and the cell's piece is a fan over those. Neighbours
// find the same crossings on the edges that they share, so there are no cracks, whatever their shapes.
#include "scene/cell_slice.h"

#include "base/memory.h"
#include "base/pool.h"
#include "base/scalar.h"
#include "base/vec.h"
#include "scene/field.h"

#include <math.h>
#include <string.h>

enum { BLOCKS_PER_TASK = 64 };

typedef struct {
    uint32_t behind, ahead; // the ends of an edge
    float share;            // of the way between them
} Crossing;

typedef struct {
    Crossing ends[2];
    uint32_t cell;
} Chord;

// What one task finds. Each chord makes a triangle with three vertices of its own.
typedef struct {
    Chord *chords;
    size_t count, capacity, first;
    bool has_failed;
} Piece;

typedef struct {
    const CellMesh *cells;
    Vec3 normal;
    double offset;
    Piece *pieces;
    Mesh *mesh;
} Slicer;

static double height_of(const Slicer *slicer, uint32_t point) {
    return vec3_dot(slicer->normal, cell_mesh_point(slicer->cells, point)) - slicer->offset;
}

static bool is_crossed(const Slicer *slicer, const MeshCell *cell) {
    if (cell->shape->dimension < 3 || cell->type == CELL_POLYHEDRON) return cell->type == CELL_POLYHEDRON;
    uint32_t ahead = 0;
    for (uint32_t i = 0; i < cell->count; i++) ahead += height_of(slicer, cell->nodes[i]) > 0;
    return ahead > 0 && ahead < cell->count;
}

static void cut_face(const Slicer *slicer, uint32_t cell, const CellFace *face, Piece *piece) {
    Chord chord = {.cell = cell};
    int found = 0;
    for (uint32_t i = 0; i < face->count; i++) {
        uint32_t from = face->ring[i], to = face->ring[(i + 1) % face->count];
        double start = height_of(slicer, from), end = height_of(slicer, to);
        if ((start > 0) == (end > 0)) continue;
        chord.ends[found++ % 2] = end > 0 ? (Crossing){from, to, (float)(start / (start - end))}
                                          : (Crossing){to, from, (float)(end / (end - start))};
        if (found % 2) continue;
        if (ARRAY_RESERVE(piece->chords, piece->capacity, piece->count + 1))
            piece->chords[piece->count++] = chord;
        else
            piece->has_failed = true;
    }
}

static void find_chords(void *context, size_t begin, size_t end, int worker) {
    (void)worker;
    const Slicer *slicer = context;
    const CellMesh *cells = slicer->cells;
    Vec3 n = slicer->normal, reach = {fabs(n.x), fabs(n.y), fabs(n.z)};
    for (size_t block = begin; block < end; block++) {
        Bounds box = cells->blocks[block];
        if (bounds_is_empty(box) || fabs(vec3_dot(n, bounds_centre(box)) - slicer->offset) >
                                        0.501 * vec3_dot(reach, bounds_size(box)))
            continue;
        for (size_t i = block * CELLS_PER_BLOCK; i < (block + 1) * CELLS_PER_BLOCK && i < cells->cell_count;
             i++) {
            MeshCell cell;
            cell_mesh_get(cells, i, &cell);
            if (!is_crossed(slicer, &cell)) continue;
            CellFace face;
            for (uint32_t cursor = 0; cell_next_face(&cell, &cursor, &face);)
                cut_face(slicer, (uint32_t)i, &face, &slicer->pieces[begin / BLOCKS_PER_TASK]);
        }
    }
}

static Vec3 place_of(const CellMesh *cells, Crossing crossing) {
    return vec3_lerp(cell_mesh_point(cells, crossing.behind), cell_mesh_point(cells, crossing.ahead),
                     crossing.share);
}

// No label lies between two others.
static double value_of(const Field *field, Crossing crossing, int component) {
    double behind = field_value(field, crossing.behind, component),
           ahead = field_value(field, crossing.ahead, component);
    return behind + (ahead - behind) * (field->categorical ? roundf(crossing.share) : crossing.share);
}

static void fill_field(const Field *from, const Field *to, const Chord *chords, size_t count, size_t first) {
    size_t stride = field_stride(to), size = scalar_size(to->type);
    for (size_t i = 0; from->domain == FIELD_ON_CELLS && i < count; i++)
        memcpy((uint8_t *)to->values + (first + i) * stride,
               (const uint8_t *)from->values + chords->cell * stride, stride);
    for (int component = 0; from->domain == FIELD_ON_POINTS && component < (int)from->components;
         component++) {
        uint8_t *values = (uint8_t *)to->values + 3 * first * stride + (size_t)component * size;
        double sum = 0;
        for (size_t i = 0; i < 2 * count; i++) {
            double value = value_of(from, chords[i / 2].ends[i % 2], component);
            scalar_write(to->type, values + (i / 2 * 3 + i % 2) * stride, value);
            sum += value;
        }
        for (size_t i = 0; i < count; i++)
            scalar_write(to->type, values + (3 * i + 2) * stride,
                         from->categorical ? value_of(from, chords[i].ends[0], component)
                                           : sum / (double)(2 * count));
    }
}

// Of the chords of one cell, which become the triangles from `first` on.
static void fill_fan(const Slicer *slicer, Chord *chords, size_t count, size_t first) {
    const CellMesh *cells = slicer->cells;
    Mesh *mesh = slicer->mesh;
    Vec3 hub = {0, 0, 0};
    for (size_t i = 0; i < 2 * count; i++)
        hub = vec3_add_scaled(hub, place_of(cells, chords[i / 2].ends[i % 2]), 0.5 / (double)count);
    for (size_t i = 0; i < count; i++) {
        Crossing *ends = chords[i].ends;
        Vec3 corners[3] = {place_of(cells, ends[0]), place_of(cells, ends[1]), hub};
        int is_reversed =
            vec3_dot(slicer->normal, vec3_cross(vec3_sub(corners[0], hub), vec3_sub(corners[1], hub))) < 0;
        chords[i] = (Chord){{ends[is_reversed], ends[!is_reversed]}, chords[i].cell};
        for (int k = 0; k < 3; k++)
            vec3_to_floats(corners[k < 2 ? k ^ is_reversed : k],
                           mesh->positions + 3 * (3 * (first + i) + (size_t)k));
        mesh->hidden_edges[first + i] = 6;
    }
    for (size_t i = 0; i < cells->field_count; i++)
        fill_field(&cells->fields[i], &mesh->fields[i], chords, count, first);
}

static void fill_piece(void *context, size_t index, int worker) {
    (void)worker;
    const Slicer *slicer = context;
    const Piece *piece = &slicer->pieces[index];
    for (size_t begin = 0, end = 0; begin < piece->count; begin = end) {
        while (end < piece->count && piece->chords[end].cell == piece->chords[begin].cell) end++;
        fill_fan(slicer, piece->chords + begin, end - begin, piece->first + begin);
    }
}

static bool allocate(Mesh *mesh, const CellMesh *cells) {
    mesh->vertex_count = 3 * mesh->primitive_count;
    mesh->positions = memory_array(mesh->vertex_count, sizeof(float[3]));
    mesh->hidden_edges = memory_array(mesh->primitive_count, 1);
    for (size_t i = 0; i < cells->field_count; i++) {
        Field field = cells->fields[i];
        field.values = NULL;
        if (field.domain == FIELD_ON_POINTS && field.type < SCALAR_FLOAT32) field.type = SCALAR_FLOAT64;
        if (!field_allocate(&field, mesh_field_length(mesh, field.domain)) || !mesh_add_field(mesh, &field))
            return false;
    }
    return mesh->positions && mesh->hidden_edges && mesh->primitive_count <= MESH_MAX_PRIMITIVES;
}

bool cell_slice(const CellMesh *cells, Vec3 normal, double offset, Pool *pool, Mesh *mesh) {
    size_t blocks = (cells->cell_count + CELLS_PER_BLOCK - 1) / CELLS_PER_BLOCK,
           count = (blocks + BLOCKS_PER_TASK - 1) / BLOCKS_PER_TASK;
    *mesh = (Mesh){.kind = PRIMITIVE_TRIANGLES, .faceted = true};
    Slicer slicer = {cells, normal, offset, memory_zeroed(count, sizeof(Piece)), mesh};
    if (!slicer.pieces) return false;
    pool_run_ranges(pool, blocks, BLOCKS_PER_TASK, find_chords, &slicer);
    bool ok = true;
    for (Piece *piece = slicer.pieces; piece < slicer.pieces + count; piece++) {
        piece->first = mesh->primitive_count;
        mesh->primitive_count += piece->count;
        ok &= !piece->has_failed;
    }
    ok = ok && allocate(mesh, cells);
    if (ok) pool_run(pool, count, fill_piece, &slicer);
    for (size_t i = 0; i < count; i++) free(slicer.pieces[i].chords);
    free(slicer.pieces);
    return ok;
}
