#include "geometry/clusters/coarsen.h"

#include "geometry/clusters/faces.h"
#include "geometry/clusters/simplify.h"
#include "geometry/clusters/thin.h"

// Each level aims at a third of the triangles, so that all of them together add half to the mesh's memory.
enum { REDUCTION = 3, CELL_SIZES_TRIED = 4 };

static const Cluster *member(const Group *group, int index) {
    return &group->set->clusters[group->members[index].index];
}
static float member_error(const Group *group, int index) {
    return group->ranges[group->members[index].index].own.error;
}

static void read_row(const Cluster *cluster, int columns, int vertex, Word *row) {
    for (int place = 0; place < columns; place++)
        row[place] = ((const Word *)cluster_column(cluster, place))[vertex];
}

static bool coarsen_triangles(const Group *group, Coarser *coarser, Scratch *scratch) {
    int count = 0;
    for (int i = 0; i < group->member_count; i++) count += member(group, i)->primitive_count;
    Patch *patch = &coarser->patch;
    patch_init(patch, PRIMITIVE_TRIANGLES, &group->mesh->layout, count, scratch);
    float *errors = scratch_take(scratch, (size_t)count, sizeof *errors);
    for (int i = 0; i < group->member_count; i++) {
        const Cluster *cluster = member(group, i);
        Word rows[CLUSTER_MAX_VERTICES][COLUMN_COUNT];
        uint16_t vertices[CLUSTER_MAX_VERTICES];
        for (int j = 0; j < cluster->vertex_count; j++) read_row(cluster, patch->layout.count, j, rows[j]);
        for (int j = 0; j < cluster->vertex_count; j++) vertices[j] = patch_weld(patch, rows[j]);
        for (int j = 0; j < cluster->primitive_count; j++) {
            PatchPrimitive triangle = {0};
            for (int corner = 0; corner < 3; corner++)
                triangle.corners[corner] = vertices[primitive_corner(cluster->words[j], corner)];
            errors[patch->primitive_count] = member_error(group, i);
            patch->primitives[patch->primitive_count++] = triangle;
        }
    }
    coarser->error = simplify_patch(patch, errors, count / REDUCTION, *scratch);
    faces_find(patch, NULL);
    return patch->primitive_count <= count * 3 / 4;
}

static bool coarsen_points(const Group *group, Coarser *coarser, Scratch *scratch) {
    int count = 0;
    float widest_cell = 0, least_spacing = INFINITY;
    for (int i = 0; i < group->member_count; i++) {
        const Cluster *cluster = member(group, i);
        count += cluster->vertex_count;
        widest_cell = float_max(widest_cell, member_error(group, i) / THIN_ERROR_PER_CELL);
        coarser->max_spacing = float_max(coarser->max_spacing, cluster->spacing);
        if (cluster->spacing > 0) least_spacing = float_min(least_spacing, cluster->spacing);
    }
    Patch all;
    patch_init(&all, PRIMITIVE_POINTS, &group->mesh->layout, count, scratch);
    patch_init(&coarser->patch, PRIMITIVE_POINTS, &group->mesh->layout, count, scratch);
    for (int i = 0; i < group->member_count; i++)
        for (int j = 0; j < member(group, i)->vertex_count; j++)
            read_row(member(group, i), all.layout.count, j, patch_vertex(&all, all.vertex_count++));

    // Errors have been padded, which must not count as the next power of two.
    float cell = exp2f(ceilf(log2f(float_max(0.9F * widest_cell, 0.7F * least_spacing))));
    for (int i = 0; i < CELL_SIZES_TRIED && isnormal(cell); i++) {
        thin_patch(&all, cell, &coarser->patch, *scratch);
        coarser->error = THIN_ERROR_PER_CELL * cell;
        coarser->max_spacing = float_max(coarser->max_spacing, 1.5F * cell);
        if (coarser->patch.vertex_count <= count / 2) return true;
        cell *= 2;
    }
    return false;
}

bool group_coarsen(const Group *group, Coarser *coarser, Scratch *scratch) {
    *coarser = (Coarser){0};
    return group->mesh->kind == PRIMITIVE_POINTS ? coarsen_points(group, coarser, scratch)
                                                 : coarsen_triangles(group, coarser, scratch);
}
