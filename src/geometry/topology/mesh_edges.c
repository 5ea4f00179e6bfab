// Vertices are welded by position. Then each edge is filed under its lower vertex, where its copies meet.
#include "geometry/topology/mesh_edges.h"

#include "base/memory.h"
#include "geometry/welding/weld.h"

enum { SHORT_LIST = 32 };

// Advances cursors[v] for each edge whose lower vertex is v, after storing its higher one there if asked.
static void file_edges(const Mesh *mesh, const uint32_t *welded, uint32_t *cursors, uint32_t *higher,
                       const Progress *progress) {
    for (size_t i = 0; i < mesh->primitive_count && !progress_cancelled(progress); i++) {
        uint32_t v[3] = {welded[mesh_corner(mesh, i, 0)], welded[mesh_corner(mesh, i, 1)],
                         welded[mesh_corner(mesh, i, 2)]};
        if (v[0] == v[1] || v[1] == v[2] || v[2] == v[0]) continue;
        if (v[0] == WELD_NOT_FINITE || v[1] == WELD_NOT_FINITE || v[2] == WELD_NOT_FINITE) continue;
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
    uint32_t *welded = weld_positions(mesh, pool, progress);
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
