// Vertices are welded by position. Then each edge is filed under its lower vertex, where its copies meet.
#include "geometry/mesh_edges.h"

#include "base/memory.h"

#include <stdatomic.h>
#include <string.h>

#define NOT_FINITE UINT32_MAX

enum { VERTICES_PER_TASK = 1 << 15, SHORT_LIST = 32 };

typedef struct {
    const Progress *progress;
    const float *positions;
    _Atomic uint32_t *slots; // a hash table: the first vertex at each position, plus one
    size_t slot_count;
    uint32_t *welded; // for each vertex, first its slot and then what that holds
} Weld;

static size_t first_slot(const Weld *weld, const float *position) {
    uint64_t hash = 0;
    for (int axis = 0; axis < 3; axis++) {
        float coordinate = position[axis] + 0.0F; // which makes -0 into 0
        uint32_t bits;
        memcpy(&bits, &coordinate, sizeof bits);
        hash = (hash ^ hash >> 29 ^ bits) * 0x9e3779b97f4a7c15U;
    }
    return (size_t)((hash >> 32) * weld->slot_count >> 32);
}

static uint32_t claim_slot(const Weld *weld, uint32_t vertex) {
    const float *position = weld->positions + 3 * (size_t)vertex;
    if (!vec3_is_finite(vec3_from_floats(position))) return NOT_FINITE;
    for (size_t slot = first_slot(weld, position);; slot = slot + 1 == weld->slot_count ? 0 : slot + 1) {
        uint32_t held = weld->slots[slot];
        if (!held && atomic_compare_exchange_strong(&weld->slots[slot], &held, vertex + 1))
            return (uint32_t)slot;
        const float *other = weld->positions + 3 * (size_t)(held - 1);
        if (other[0] != position[0] || other[1] != position[1] || other[2] != position[2]) continue;
        while (vertex + 1 < held && !atomic_compare_exchange_weak(&weld->slots[slot], &held, vertex + 1))
            continue;
        return (uint32_t)slot;
    }
}

static void claim_slots(void *context, size_t begin, size_t end, int worker) {
    (void)worker;
    const Weld *weld = context;
    if (progress_cancelled(weld->progress)) return;
    for (size_t i = begin; i < end; i++) weld->welded[i] = claim_slot(weld, (uint32_t)i);
}

static void read_slots(void *context, size_t begin, size_t end, int worker) {
    (void)worker;
    const Weld *weld = context;
    for (size_t i = begin; i < end; i++)
        if (weld->welded[i] != NOT_FINITE) weld->welded[i] = weld->slots[weld->welded[i]] - 1;
}

// For each vertex, the first at its position. NULL when out of memory, and unfinished if cancelled.
static uint32_t *weld_vertices(const Mesh *mesh, Pool *pool, const Progress *progress) {
    size_t wanted = mesh->vertex_count + mesh->vertex_count / 2 + 1;
    Weld weld = {.progress = progress,
                 .positions = mesh->positions,
                 .slot_count = wanted < UINT32_MAX ? wanted : UINT32_MAX};
    weld.slots = memory_zeroed(weld.slot_count, sizeof *weld.slots);
    weld.welded = weld.slots ? memory_array(mesh->vertex_count, sizeof *weld.welded) : NULL;
    if (weld.welded) {
        pool_run_ranges(pool, mesh->vertex_count, VERTICES_PER_TASK, claim_slots, &weld);
        if (!progress_cancelled(progress))
            pool_run_ranges(pool, mesh->vertex_count, VERTICES_PER_TASK, read_slots, &weld);
    }
    free(weld.slots);
    return weld.welded;
}

// Advances cursors[v] for each edge whose lower vertex is v, after storing its higher one there if asked.
static void file_edges(const Mesh *mesh, const uint32_t *welded, uint32_t *cursors, uint32_t *higher,
                       const Progress *progress) {
    for (size_t i = 0; i < mesh->primitive_count && !progress_cancelled(progress); i++) {
        uint32_t v[3] = {welded[mesh_corner(mesh, i, 0)], welded[mesh_corner(mesh, i, 1)],
                         welded[mesh_corner(mesh, i, 2)]};
        if (v[0] == v[1] || v[1] == v[2] || v[2] == v[0]) continue;
        if (v[0] == NOT_FINITE || v[1] == NOT_FINITE || v[2] == NOT_FINITE) continue;
        for (int k = 0; k < 3; k++) {
            uint32_t a = v[k], b = v[k == 2 ? 0 : k + 1], place = cursors[a < b ? a : b]++;
            if (higher) higher[place] = a < b ? b : a;
        }
    }
}

static int compare_vertices(const void *a, const void *b) {
    return (*(const uint32_t *)a > *(const uint32_t *)b) - (*(const uint32_t *)a < *(const uint32_t *)b);
}

static void sort_vertices(uint32_t *list, size_t count) {
    if (count > SHORT_LIST) qsort(list, count, sizeof *list, compare_vertices);
    for (size_t i = 1; i < count; i++) {
        uint32_t vertex = list[i];
        size_t at = i;
        for (; at > 0 && list[at - 1] > vertex; at--) list[at] = list[at - 1];
        list[at] = vertex;
    }
}

static bool note_faults(uint32_t lower, uint32_t *higher, size_t count, MeshEdges *found) {
    sort_vertices(higher, count);
    for (size_t first = 0, copies; first < count; first += copies) {
        for (copies = 1; first + copies < count && higher[first + copies] == higher[first];) copies++;
        if (copies == 2) continue;
        if (!ARRAY_RESERVE(found->edges, found->capacity, found->count + 1)) return false;
        found->edges[found->count++] =
            (MeshEdge){lower, higher[first], copies == 1 ? EDGE_BOUNDARY : EDGE_NON_MANIFOLD};
        found->boundary_count += copies == 1;
    }
    return true;
}

bool mesh_find_faulty_edges(const Mesh *mesh, Pool *pool, const Progress *progress, MeshEdges *found) {
    uint32_t *welded = weld_vertices(mesh, pool, progress);
    uint32_t *starts = memory_zeroed(mesh->vertex_count + 2, sizeof *starts);
    uint32_t *higher = memory_zeroed(mesh->primitive_count, 3 * sizeof *higher);
    bool ok = welded && starts && higher && !progress_cancelled(progress);
    if (ok) {
        file_edges(mesh, welded, starts + 2, NULL, progress);
        for (size_t v = 0; v < mesh->vertex_count; v++) starts[v + 2] += starts[v + 1];
        file_edges(mesh, welded, starts + 1, higher, progress);
        found->has_surface = starts[mesh->vertex_count] > 0;
    }
    for (uint32_t v = 0; ok && v < mesh->vertex_count; v++)
        ok = !progress_cancelled(progress) &&
             note_faults(v, higher + starts[v], starts[v + 1] - starts[v], found);
    free(welded);
    free(starts);
    free(higher);
    return ok;
}
