#include "geometry/detail/coarsen.h"

#include "geometry/detail/simplify.h"
#include "geometry/detail/thin.h"
#include "geometry/normals/face_normals.h"
#include "geometry/welding/weld.h"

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

// 0 if the mesh has no fields in that domain.
static uint32_t field_index(const Cluster *cluster, const ClusterLayout *layout, FieldDomain domain,
                            int element) {
    bool present = domain == FIELD_ON_POINTS ? layout->has_point_indices : layout->has_cell_indices;
    return present ? cluster_field_indices(cluster, layout, domain)[element] : 0;
}

static float longest_edge(const MeshChunk *chunk) {
    float square = 0;
    for (int i = 0; i < chunk->primitive_count; i++) {
        const uint16_t *corners = chunk->primitives[i].corners;
        for (int from = 0, to = 2; from < 3; to = from++) {
            Float4 edge = chunk_position(chunk, corners[to]) - chunk_position(chunk, corners[from]);
            square = float_max(square, float4_dot(edge, edge));
        }
    }
    return sqrtf(square);
}

// Vertices are welded whatever their fields say, so that fields change nothing in the coarser shapes.
static bool coarsen_triangles(const Group *group, Coarser *coarser, Scratch *scratch) {
    int count = 0;
    for (int i = 0; i < group->member_count; i++) count += member(group, i)->primitive_count;
    MeshChunk *chunk = &coarser->chunk;
    chunk_init(chunk, PRIMITIVE_TRIANGLES, &group->mesh->layout, count, scratch);
    float *errors = scratch_take(scratch, (size_t)count, sizeof *errors);
    for (int i = 0; i < group->member_count; i++) {
        const Cluster *cluster = member(group, i);
        Word rows[CLUSTER_MAX_VERTICES][COLUMN_COUNT];
        uint16_t vertices[CLUSTER_MAX_VERTICES];
        for (int j = 0; j < cluster->vertex_count; j++) read_row(cluster, chunk->layout.count, j, rows[j]);
        for (int j = 0; j < cluster->vertex_count; j++)
            vertices[j] =
                weld_vertex(chunk, rows[j], field_index(cluster, &chunk->layout, FIELD_ON_POINTS, j));
        for (int j = 0; j < cluster->primitive_count; j++) {
            ChunkPrimitive triangle = {0};
            for (int corner = 0; corner < 3; corner++)
                triangle.corners[corner] = vertices[primitive_corner(cluster->words[j], corner)];
            if (chunk->cell_indices)
                chunk->cell_indices[chunk->primitive_count] =
                    field_index(cluster, &chunk->layout, FIELD_ON_CELLS, j);
            errors[chunk->primitive_count] = member_error(group, i);
            chunk->primitives[chunk->primitive_count++] = triangle;
        }
    }
    coarser->error = simplify_chunk(chunk, errors, count / REDUCTION, group->in_haste, *scratch);
    face_normals_find(chunk, NULL);
    // A lost value lay about half an edge from the nearest one that is kept, at most.
    coarser->field_error = longest_edge(chunk) / 2;
    return chunk->primitive_count <= count * 3 / 4; // a smaller gain is not worth the memory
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
    MeshChunk all;
    chunk_init(&all, PRIMITIVE_POINTS, &group->mesh->layout, count, scratch);
    chunk_init(&coarser->chunk, PRIMITIVE_POINTS, &group->mesh->layout, count, scratch);
    for (int i = 0; i < group->member_count; i++) {
        const Cluster *cluster = member(group, i);
        for (int j = 0; j < cluster->vertex_count; j++) {
            int point = all.vertex_count++;
            read_row(cluster, all.layout.count, j, chunk_vertex(&all, point));
            if (all.point_indices)
                all.point_indices[point] = field_index(cluster, &all.layout, FIELD_ON_POINTS, j);
            if (all.cell_indices)
                all.cell_indices[point] = field_index(cluster, &all.layout, FIELD_ON_CELLS, j);
        }
    }

    // The first cell to try is about the points' own pitch, which is the spacing / sqrt(2), and no finer than
    // the last level's. Errors have been padded, which must not count as the next power of two.
    float cell = exp2f(ceilf(log2f(float_max(0.9F * widest_cell, 0.7F * least_spacing))));
    for (int i = 0; i < CELL_SIZES_TRIED && isnormal(cell); i++) {
        thin_chunk(&all, cell, &coarser->chunk, *scratch);
        coarser->error = THIN_ERROR_PER_CELL * cell;
        coarser->max_spacing = float_max(coarser->max_spacing, 1.5F * cell); // over its diagonal
        if (coarser->chunk.vertex_count <= count / 2) return true;
        cell *= 2;
    }
    return false;
}

bool group_coarsen(const Group *group, Coarser *coarser, Scratch *scratch) {
    *coarser = (Coarser){0};
    return group->mesh->kind == PRIMITIVE_POINTS ? coarsen_points(group, coarser, scratch)
                                                 : coarsen_triangles(group, coarser, scratch);
}
