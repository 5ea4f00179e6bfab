#include "viewport/probe/peak.h"

#include "base/memory.h"
#include "base/vec.h"
#include "geometry/clusters/cluster.h"
#include "geometry/pages/paged_walk.h"
#include "geometry/prepared/snapshot.h"
#include "render/frame/values.h"
#include "render/renderer.h"
#include "scene/cells.h"
#include "scene/colouring.h"
#include "scene/field.h"
#include "scene/scene.h"

#include <math.h>

typedef struct {
    const Snapshot *snapshot;
    const SceneColouring *colouring;
    Pick *peak;
    double greatest;
} Search;

static Vec3 middle_of_cell(const CellMesh *cells, size_t index) {
    MeshCell cell;
    CellFace face;
    cell_mesh_get(cells, index, &cell);
    Bounds box = bounds_empty();
    for (uint32_t cursor = 0; cell_next_corners(&cell, &cursor, &face);)
        for (uint32_t i = 0; i < face.count; i++)
            box = bounds_include(box, cell_mesh_point(cells, face.ring[i]));
    return bounds_centre(box);
}

static void search_volume(Search *search, uint32_t instance, const CellMesh *cells, const Field *field) {
    bool on_points = field->domain == FIELD_ON_POINTS;
    size_t count = on_points ? cells->point_count : cells->cell_count, best = count;
    for (size_t i = 0; i < count; i++) {
        double value = field_value(field, i, search->colouring->scale.component);
        if (value > search->greatest && (on_points || vec3_is_finite(middle_of_cell(cells, i))))
            search->greatest = value, best = i;
    }
    if (best == count) return;
    Vec3 place = on_points ? cell_mesh_point(cells, (uint32_t)best) : middle_of_cell(cells, best);
    *search->peak = (Pick){.position = affine_point(&search->snapshot->instances[instance].transform, place),
                           .instance = instance};
    for (size_t i = 0; i < COUNT_OF(search->peak->fields.values); i++)
        search->peak->fields.values[i] = i < cells->field_count && cells->fields[i].domain == field->domain
                                             ? field_value(&cells->fields[i], best, FIELD_MAGNITUDE)
                                             : NAN;
}

static void search_cluster(Search *search, uint32_t instance, const Cluster *cluster, const Field *field) {
    const Instance *placed = &search->snapshot->instances[instance];
    const SnapshotMesh *mesh = &search->snapshot->meshes[placed->mesh];
    bool on_points = field->domain == FIELD_ON_POINTS;
    for (int i = 0; i < (on_points ? cluster->vertex_count : cluster_cell_count(cluster)); i++) {
        double value = cluster_field_value(cluster, &mesh->clusters->layout, field, i,
                                           search->colouring->scale.component);
        if (!(value > search->greatest)) continue;
        search->greatest = value;
        Vec3 corners[3];
        if (!on_points) values_corners(placed, cluster, i, corners);
        Vec3 place = on_points ? affine_point(&placed->transform, cluster_vertex(cluster, i))
                               : vec3_lerp(corners[0], vec3_lerp(corners[1], corners[2], 0.5), 2.0 / 3);
        *search->peak =
            (Pick){.position = place,
                   .instance = instance,
                   .fields = on_points ? values_of_vertex(mesh, cluster, i)
                                       : values_at(search->snapshot, instance, cluster, i, place)};
    }
}

bool peak_find(const Snapshot *snapshot, const SceneColouring *colouring, Pick *peak) {
    Search search = {snapshot, colouring, peak, -INFINITY};
    for (uint32_t i = 0; i < snapshot->instance_count; i++) {
        if (snapshot->instances[i].suspended) continue;
        const SnapshotMesh *mesh = &snapshot->meshes[snapshot->instances[i].mesh];
        const Field *inside =
            mesh->volume ? colouring_find_field(colouring, mesh->volume->fields, mesh->volume->field_count)
                         : NULL;
        const Field *field = inside ? NULL : colouring_find_field(colouring, mesh->fields, mesh->field_count);
        if (field && mesh->paged) return false;
        if (inside) search_volume(&search, i, mesh->volume, inside);
        for (size_t k = 0; field && k < mesh->clusters->full.cluster_count; k++)
            search_cluster(&search, i, &mesh->clusters->full.clusters[k], field);
    }
    return search.greatest > -INFINITY;
}
