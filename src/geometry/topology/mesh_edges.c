// Vertices are welded by position. Then each edge is filed under its lower vertex, where its copies meet.
#include "geometry/topology/mesh_edges.h"

#include "base/memory.h"
#include "geometry/topology/sides.h"
#include "geometry/welding/weld.h"

enum { SHORT_LIST = 32 };

// An edge as it is filed: its higher vertex, then its triangle, and in the lowest bit whether it runs down.
typedef uint64_t Filed;

static uint32_t filed_vertex(Filed edge) { return (uint32_t)(edge >> 32); }
static uint32_t filed_triangle(Filed edge) { return (uint32_t)edge / 2; }

// Advances cursors[v] for each edge whose lower vertex is v, after storing the edge there if asked.
static void file_edges(const Mesh *mesh, const uint32_t *welded, uint32_t *cursors, Filed *higher,
                       const Progress *progress) {
    for (size_t i = 0; i < mesh->primitive_count && !progress_cancelled(progress); i++) {
        uint32_t v[3] = {welded[mesh_corner(mesh, i, 0)], welded[mesh_corner(mesh, i, 1)],
                         welded[mesh_corner(mesh, i, 2)]};
        if (v[0] == v[1] || v[1] == v[2] || v[2] == v[0]) continue;
        if (v[0] == WELD_NOT_FINITE || v[1] == WELD_NOT_FINITE || v[2] == WELD_NOT_FINITE) continue;
        for (int k = 0; k < 3; k++) {
            uint32_t a = v[k], b = v[k == 2 ? 0 : k + 1], place = cursors[a < b ? a : b]++;
            if (higher) higher[place] = (Filed)(a < b ? b : a) << 32 | (2 * i + (a > b));
        }
    }
}

static int compare_filed(const void *a, const void *b) {
    return (*(const Filed *)a > *(const Filed *)b) - (*(const Filed *)a < *(const Filed *)b);
}

static void sort_filed(Filed *list, size_t count) {
    if (count > SHORT_LIST) qsort(list, count, sizeof *list, compare_filed);
    for (size_t i = 1; i < count; i++) {
        Filed edge = list[i];
        size_t at = i;
        for (; at > 0 && list[at - 1] > edge; at--) list[at] = list[at - 1];
        list[at] = edge;
    }
}

static bool note_faults(uint32_t lower, Filed *higher, size_t count, MeshEdges *found) {
    sort_filed(higher, count);
    for (size_t first = 0, copies; first < count; first += copies) {
        Filed edge = higher[first];
        uint32_t other = filed_vertex(edge);
        for (copies = 1; first + copies < count && filed_vertex(higher[first + copies]) == other;) copies++;
        if (copies == 2) {
            bool differ = !((edge ^ higher[first + 1]) & 1);
            found->has_mismatch |= differ;
            if (found->sides)
                sides_join(found->sides, filed_triangle(edge), filed_triangle(higher[first + 1]), differ);
            continue;
        }
        if (!ARRAY_RESERVE(found->edges, found->capacity, found->count + 1)) return false;
        found->edges[found->count++] =
            (MeshEdge){edge & 1 ? other : lower, edge & 1 ? lower : other, filed_triangle(edge),
                       copies == 1 ? EDGE_BOUNDARY : EDGE_NON_MANIFOLD};
        found->boundary_count += copies == 1;
    }
    return true;
}

bool mesh_find_faulty_edges(const Mesh *mesh, Pool *pool, const Progress *progress, MeshEdges *found) {
    uint32_t *welded = weld_positions(mesh, pool, progress);
    uint32_t *starts = memory_zeroed(mesh->vertex_count + 2, sizeof *starts);
    Filed *higher = memory_zeroed(mesh->primitive_count, 3 * sizeof *higher);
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

void mesh_edges_release(MeshEdges *found) {
    free(found->edges);
    free(found->sides);
    *found = (MeshEdges){0};
}
