// Each face is listed under its lowest point, and struck out when its twin arrives, so that only the front of
// the sweep through the cells takes memory. Each thread sweeps for the faces of its own runs of points.
#include "scene/outer_faces.h"

#include "base/memory.h"

#include <math.h>

// A face that has been met once. Its three lowest corners tell it from all others.
typedef struct {
    uint32_t next; // from 1
    uint32_t corners[2], cell, cursor;
} OpenFace;

typedef struct {
    uint32_t number, count; // among the sweeps
    uint32_t *heads;        // of each point's list, shared by them all
    uint32_t unused;        // the list of struck faces
    OpenFace *open;
    size_t open_count, open_capacity, struck_count;
    bool ok;
} Sweep;

typedef struct {
    const CellMesh *cells;
    const Progress *progress;
    Sweep *sweeps;
    OuterFaces *outer;
} Search;

// False if it has fewer than three different corners, as where a hexahedron stands for a wedge.
static inline bool find_lowest(const CellFace *face, uint32_t lowest[3]) {
    uint32_t a = NO_NODE, b = NO_NODE, c = NO_NODE;
    for (uint32_t i = 0; i < face->count; i++) {
        uint32_t node = face->ring[i];
        node = node == a || node == b ? NO_NODE : node;
        uint32_t past_a = node > a ? node : a, past_b = past_a > b ? past_a : b;
        a = node < a ? node : a;
        b = past_a < b ? past_a : b;
        c = past_b < c ? past_b : c;
    }
    lowest[0] = a, lowest[1] = b, lowest[2] = c;
    return c != NO_NODE;
}

// Runs are scattered over the sweeps, since a quadratic mesh often has all its corners first.
static uint32_t owner_of(uint32_t point, uint32_t count) {
    enum { RUN_BITS = 11 };
    return (uint32_t)((uint64_t)((point >> RUN_BITS) * 0x9E3779B9U) * count >> 32);
}

static bool is_own(const Sweep *sweep, uint32_t point) {
    return owner_of(point, sweep->count) == sweep->number;
}

static bool meet_face(Sweep *sweep, size_t cell, uint32_t cursor, const CellFace *face) {
    uint32_t lowest[3];
    if (!find_lowest(face, lowest) || !is_own(sweep, lowest[0])) return true;
    uint32_t *head = &sweep->heads[lowest[0]];
    for (uint32_t *link = head; *link; link = &sweep->open[*link - 1].next) {
        uint32_t number = *link;
        OpenFace *twin = &sweep->open[number - 1];
        // NOLINTNEXTLINE(clang-analyzer-core.NullDereference): a link leads to a face that was added
        if (twin->corners[0] != lowest[1] || twin->corners[1] != lowest[2]) continue;
        *link = twin->next;
        twin->next = sweep->unused;
        sweep->unused = number;
        sweep->struck_count++;
        return true;
    }
    if (!sweep->unused && !ARRAY_RESERVE(sweep->open, sweep->open_capacity, sweep->open_count + 1))
        return false;
    uint32_t number = sweep->unused ? sweep->unused : (uint32_t)++sweep->open_count;
    if (sweep->unused) sweep->unused = sweep->open[number - 1].next, sweep->struck_count--;
    sweep->open[number - 1] = (OpenFace){*head, {lowest[1], lowest[2]}, (uint32_t)cell, cursor};
    *head = number;
    return true;
}

static bool meet_cell(Sweep *sweep, const CellMesh *cells, size_t index) {
    MeshCell cell;
    cell_mesh_get(cells, index, &cell);
    if (!cell.shape->is_known || cell.shape->dimension < 3) return true;
    bool is_near = false, ok = true;
    for (uint32_t i = 0; i < (cell.type == CELL_POLYHEDRON ? cell.count : cell.shape->corner_count); i++)
        is_near |= is_own(sweep, cell.nodes[i]);
    CellFace face;
    for (uint32_t cursor = 0, start = 0; is_near && ok && cell_next_corners(&cell, &cursor, &face);
         start = cursor)
        ok = meet_face(sweep, index, start, &face);
    return ok;
}

static void run_sweep(void *context, size_t index, int worker) {
    (void)worker;
    const Search *search = context;
    Sweep sweep = search->sweeps[index]; // or it would share a cache line with its neighbour
    for (size_t i = 0; sweep.ok && i < search->cells->cell_count; i++)
        sweep.ok = meet_cell(&sweep, search->cells, i) &&
                   (i % CELLS_PER_BLOCK != 0 || !progress_cancelled(search->progress));
    search->sweeps[index] = sweep;
}

static bool list_open_faces(const Search *search) {
    const Sweep *sweeps = search->sweeps;
    size_t count = 0;
    for (const Sweep *sweep = sweeps; sweep < sweeps + sweeps->count; sweep++) {
        if (!sweep->ok) return false;
        count += sweep->open_count - sweep->struck_count;
    }
    OuterFaces *outer = search->outer;
    outer->faces = memory_array(count, sizeof *outer->faces);
    for (uint32_t point = 0; outer->faces && point < search->cells->point_count; point++) {
        const OpenFace *open = sweeps[owner_of(point, sweeps->count)].open;
        for (uint32_t next = sweeps->heads[point]; open && next; next = open[next - 1].next)
            outer->faces[outer->count++] = (OuterFace){open[next - 1].cell, open[next - 1].cursor, false};
    }
    return outer->faces;
}

static bool match_faces(Search *search, Pool *pool) {
    uint32_t count = (uint32_t)pool_size(pool),
             *heads = memory_zeroed(search->cells->point_count, sizeof *heads);
    Sweep *sweeps = search->sweeps = heads ? memory_array(count, sizeof *sweeps) : NULL;
    for (uint32_t i = 0; sweeps && i < count; i++) sweeps[i] = (Sweep){i, count, heads, .ok = true};
    if (sweeps) pool_run(pool, count, run_sweep, search);
    bool ok = sweeps && list_open_faces(search);
    for (uint32_t i = 0; sweeps && i < count; i++) free(sweeps[i].open);
    free(sweeps);
    free(heads);
    return ok;
}

// A voxel's faces are those at the low and the high end of each axis in turn.
static bool list_rim_of_grid(const CellMesh *cells, OuterFaces *outer) {
    enum { FACE_CURSOR = sizeof "0123" };
    const size_t steps[3] = {cells->sides[0] - 1, cells->sides[1] - 1, cells->sides[2] - 1};
    outer->faces = memory_array(2 * (steps[0] * steps[1] + steps[1] * steps[2] + steps[2] * steps[0]),
                                sizeof *outer->faces);
    for (uint32_t side = 0; outer->faces && side < 6; side++) {
        size_t axis = side / 2, u = (axis + 1) % 3, v = (axis + 2) % 3, at[3];
        at[axis] = side % 2 ? steps[axis] - 1 : 0;
        for (at[v] = 0; at[v] < steps[v]; at[v]++)
            for (at[u] = 0; at[u] < steps[u]; at[u]++)
                outer->faces[outer->count++] = (OuterFace){
                    (uint32_t)((at[2] * steps[1] + at[1]) * steps[0] + at[0]), side * FACE_CURSOR, false};
    }
    return outer->faces;
}

static Vec3 mean_of(const CellMesh *cells, const uint32_t *points, uint32_t count) {
    Vec3 sum = {0, 0, 0};
    for (uint32_t i = 0; i < count; i++) sum = vec3_add(sum, cell_mesh_point(cells, points[i]));
    return vec3_scale(sum, count ? 1.0 / count : 0);
}

static Vec3 middle_of_cell(const CellMesh *cells, const MeshCell *cell) {
    enum { ENOUGH_FACES = 64 };
    if (cell->type != CELL_POLYHEDRON) return mean_of(cells, cell->nodes, cell->shape->corner_count);
    Vec3 sum = {0, 0, 0};
    CellFace face;
    uint32_t count = 0;
    for (uint32_t cursor = 0; count < ENOUGH_FACES && cell_next_corners(cell, &cursor, &face); count++)
        sum = vec3_add(sum, mean_of(cells, face.ring, face.count));
    return vec3_scale(sum, 1 / fmax(count, 1));
}

// Programs disagree about which way a cell is wound, so a face is turned away from the cell's middle.
static void orient_faces(void *context, size_t begin, size_t end, int worker) {
    (void)worker;
    const Search *search = context;
    const CellMesh *cells = search->cells;
    for (OuterFace *outer = search->outer->faces + begin; outer < search->outer->faces + end; outer++) {
        outer_faces_prefetch(cells, outer, search->outer->faces + end);
        MeshCell cell;
        cell_mesh_get(cells, outer->cell, &cell);
        CellFace face;
        cell_next_corners(&cell, &(uint32_t){outer->cursor}, &face);
        Vec3 middle = mean_of(cells, face.ring, face.count), normal = {0, 0, 0};
        Vec3 from = vec3_sub(cell_mesh_point(cells, face.ring[face.count - 1]), middle);
        for (uint32_t i = 0; i < face.count; i++) {
            Vec3 to = vec3_sub(cell_mesh_point(cells, face.ring[i]), middle);
            normal = vec3_add(normal, vec3_cross(from, to));
            from = to;
        }
        outer->is_reversed = vec3_dot(normal, vec3_sub(middle_of_cell(cells, &cell), middle)) > 0;
    }
}

bool outer_faces_find(const CellMesh *cells, OuterFaces *outer, Pool *pool, const Progress *progress) {
    *outer = (OuterFaces){0};
    Search search = {cells, progress, NULL, outer};
    if (!(cell_mesh_is_full_grid(cells) ? list_rim_of_grid(cells, outer) : match_faces(&search, pool)))
        return false;
    pool_run_ranges(pool, outer->count, 4096, orient_faces, &search);
    return true;
}
