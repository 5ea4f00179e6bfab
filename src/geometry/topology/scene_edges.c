// Each mesh is examined once, however often it is placed. Then the rims of all instances are matched up,
// since a closed surface in several materials is several open meshes.
#include "geometry/topology/scene_edges.h"

#include "base/memory.h"

#include "geometry/pages/page_tree.h"
#include <stdlib.h>

// With more rim edges than this the scene is far from closed, and they are all taken for holes.
enum { MOST_MATCHED = 1 << 22 };

static int compare_points(Vec3 a, Vec3 b) {
    if (a.x != b.x) return a.x < b.x ? -1 : 1;
    if (a.y != b.y) return a.y < b.y ? -1 : 1;
    return (a.z > b.z) - (a.z < b.z);
}

static int compare_edges(const void *first, const void *second) {
    const FaultyEdge *a = first, *b = second;
    int order = compare_points(a->from, b->from);
    return order ? order : compare_points(a->to, b->to);
}

// Its `instance` is left to the caller.
static Rim place_edge(const Scene *scene, const Instance *instance, MeshEdge edge) {
    const float *positions = scene->meshes[instance->mesh].positions;
    Vec3 from = affine_point(&instance->transform, vec3_from_floats(positions + 3 * (size_t)edge.from));
    Vec3 to = affine_point(&instance->transform, vec3_from_floats(positions + 3 * (size_t)edge.to));
    bool swaps = compare_points(from, to) > 0;
    return (Rim){{swaps ? to : from, swaps ? from : to, edge.fault},
                 0,
                 edge.triangle,
                 swaps != (affine_determinant(&instance->transform) < 0)};
}

static bool list_edge(EdgeSearch *search, FaultyEdge edge) {
    EdgeReport *report = search->report;
    if (report->edge_count == search->max_edges) return true;
    if (!ARRAY_RESERVE(report->edges, search->capacity, report->edge_count + 1)) return false;
    report->edges[report->edge_count++] = edge;
    return true;
}

bool edge_search_list(EdgeSearch *search, const Instance *instance, MeshEdge edge) {
    return list_edge(search, place_edge(search->scene, instance, edge).edge);
}

static bool examine_meshes(EdgeSearch *search) {
    const Scene *scene = search->scene;
    EdgeReport *report = search->report;
    size_t open_instances = 0;
    for (size_t i = 0; i < scene->instance_count; i++) {
        uint32_t mesh = scene->instances[i].mesh;
        if (!scene_shows(scene, &scene->instances[i]) || scene->meshes[mesh].kind != PRIMITIVE_TRIANGLES)
            continue;
        MeshEdges *found = &search->of_mesh[mesh];
        if (!search->examined[mesh] &&
            !mesh_find_faulty_edges(&scene->meshes[mesh], search->pool, search->progress, found))
            return false;
        search->examined[mesh] = true;
        report->boundary_count += found->boundary_count;
        report->non_manifold_count += found->count - found->boundary_count;
        report->watertight |= found->has_surface;
        search->has_mismatch |= found->has_mismatch;
        open_instances += found->boundary_count > 0;
    }
    if (open_instances < 2 || report->boundary_count > MOST_MATCHED) return true;
    search->rims = memory_array(report->boundary_count, sizeof *search->rims);
    return search->rims != NULL;
}

static bool place_edges(EdgeSearch *search) {
    const Scene *scene = search->scene;
    for (size_t i = 0; i < scene->instance_count; i++) {
        if (!scene_shows(scene, &scene->instances[i])) continue;
        const MeshEdges *found = &search->of_mesh[scene->instances[i].mesh];
        for (size_t k = 0; k < found->count; k++) {
            bool to_match = search->rims && found->boundary_count > 0;
            if (!to_match && search->report->edge_count == search->max_edges) break;
            Rim rim = place_edge(scene, &scene->instances[i], found->edges[k]);
            rim.instance = (uint32_t)i;
            if (to_match && rim.edge.fault == EDGE_BOUNDARY)
                search->rims[search->rim_count++] = rim;
            else if (!list_edge(search, rim.edge))
                return false;
        }
    }
    return true;
}

// Where two closed solids touch, four rims meet.
static bool match_rims(EdgeSearch *search) {
    if (!search->rims) return true;
    Rim *rims = search->rims;
    size_t paired = 0;
    qsort(rims, search->rim_count, sizeof *rims, compare_edges);
    for (size_t first = 0, copies; first < search->rim_count; first += copies) {
        for (copies = 1;
             first + copies < search->rim_count && compare_edges(&rims[first], &rims[first + copies]) == 0;)
            copies++;
        if (copies > 1) search->report->boundary_count -= copies;
        if (copies == 2) {
            search->has_mismatch |= rims[first].runs_back == rims[first + 1].runs_back;
            rims[paired++] = rims[first];
            rims[paired++] = rims[first + 1];
        }
        if (copies % 2 == 0) continue;
        if (copies > 1) rims[first].edge.fault = EDGE_NON_MANIFOLD;
        search->report->non_manifold_count += copies > 1;
        if (!list_edge(search, rims[first].edge)) return false;
    }
    search->rim_count = paired;
    return true;
}

bool measure_edges(const Scene *scene, size_t max_edges, Pool *pool, const Progress *progress,
                   EdgeReport *report, Error *error) {
    *report = (EdgeReport){0};
    EdgeSearch search = {.scene = scene,
                         .pool = pool,
                         .progress = progress,
                         .of_mesh = memory_zeroed(scene->mesh_count, sizeof(MeshEdges)),
                         .examined = memory_zeroed(scene->mesh_count, sizeof(bool)),
                         .max_edges = max_edges,
                         .report = report};
    bool ok = search.of_mesh && search.examined && examine_meshes(&search) && place_edges(&search) &&
              match_rims(&search) && (!search.has_mismatch || edge_search_mend_winding(&search));
    for (const Instance *instance = scene->instances; instance < scene->instances + scene->instance_count;
         instance++)
        if (scene_shows(scene, instance) && scene->meshes[instance->mesh].paged)
            report->boundary_count += paged_mesh(scene->meshes[instance->mesh].paged)->boundary_edges;
    report->watertight &= report->boundary_count + report->non_manifold_count == 0;
    for (size_t i = 0; search.of_mesh && i < scene->mesh_count; i++) mesh_edges_release(&search.of_mesh[i]);
    free(search.of_mesh);
    free(search.examined);
    free(search.rims);
    if (ok) return true;
    free(report->edges);
    *report = (EdgeReport){0};
    return progress_cancelled(progress) ? error_set(error, "cancelled") : error_out_of_memory(error);
}
