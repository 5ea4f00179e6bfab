#include "render/walk/sieve.h"

#include "render/tile/vertices.h"

#include <float.h>

enum { MOST_WORDS = CLUSTER_MAX_POINTS * (COLUMN_COUNT + 2) };

// A primitive whose corners coincide and whose edges are all hidden.
#define UNDRAWN_PRIMITIVE (7U << 24)

typedef struct {
    const Cluster *cluster;
    bool vertices[CLUSTER_MAX_POINTS], cells[CLUSTER_MAX_POINTS]; // dropped
} Sieve;

// A point that lies in the plane is kept, whichever way it was rounded to floats.
static void drop_beyond(Sieve *sieve, const float *const columns[3], Vec3 normal, double offset) {
    for (int i = 0; i < sieve->cluster->vertex_count; i++) {
        double x = normal.x * columns[0][i], y = normal.y * columns[1][i], z = normal.z * columns[2][i];
        sieve->vertices[i] |= x + y + z > offset + (fabs(x) + fabs(y) + fabs(z)) * FLT_EPSILON;
    }
}

static void apply_filter(Sieve *sieve, const Snapshot *snapshot, const Draw *draw, const Filter *filter) {
    const Cluster *cluster = sieve->cluster;
    const Instance *instance = &snapshot->instances[draw->instance];
    const SnapshotMesh *mesh = &snapshot->meshes[instance->mesh];
    Quantity quantity = quantity_named(filter->name);
    if (quantity <= QUANTITY_Z) {
        Affine to_scene =
            mesh_true_transform(&(Mesh){.exaggeration = mesh->exaggeration}, &instance->transform);
        const double *row = to_scene.m[quantity];
        const float *x = cluster_floats(cluster, COLUMN_X), *y = cluster_floats(cluster, COLUMN_Y),
                    *z = cluster_floats(cluster, COLUMN_Z);
        for (int i = 0; i < cluster->vertex_count; i++)
            sieve->vertices[i] |=
                !filter_keeps(filter, row[0] * x[i] + row[1] * y[i] + row[2] * z[i] + row[3], false);
    }
    const Field *field = quantity == QUANTITY_FIELD
                             ? fields_find(mesh->fields, mesh->field_count, filter->name, FIELD_ON_POINTS)
                             : NULL;
    if (!field) return;
    bool on_points = field->domain == FIELD_ON_POINTS, *dropped = on_points ? sieve->vertices : sieve->cells;

    for (int i = 0, count = on_points ? cluster->vertex_count : cluster_cell_count(cluster); i < count; i++)
        dropped[i] |= !filter_keeps(
            filter, cluster_field_value(cluster, &draw->mesh->layout, field, i, FIELD_MAGNITUDE),
            field->type == SCALAR_FLOAT32);
}

// Leaves the verdicts in `cells`, for what is drawn: a line or a triangle needs all of its corners. Returns
// how many there are.
static int settle(Sieve *sieve, const Draw *draw) {
    const Cluster *cluster = sieve->cluster;
    if (draw->drawn_as == PRIMITIVE_POINTS) {
        for (int i = 0; i < cluster->vertex_count; i++)
            sieve->cells[i] = sieve->vertices[i] | (draw->mesh->kind == PRIMITIVE_POINTS && sieve->cells[i]);
        return cluster->vertex_count;
    }
    for (int i = 0; i < cluster->primitive_count; i++)
        for (int corner = 0; corner < 3; corner++)
            sieve->cells[i] |= sieve->vertices[primitive_corner(cluster->words[i], corner)];
    return cluster->primitive_count;
}

static void visit_copy(Tile *tile, uint32_t rank, const Sieve *sieve, int count, ClusterVisitor *visit,
                       void *context) {
    const Draw *draw = draw_list_at(tile->frame->draws, rank);
    _Alignas(CACHE_LINE) uint32_t words[MOST_WORDS];
    Cluster copy = *sieve->cluster;
    copy.words = memcpy(words, copy.words, cluster_word_count(&copy, &draw->mesh->layout) * sizeof *words);
    if (draw->drawn_as == PRIMITIVE_POINTS) {
        float *x = cluster_column(&copy, COLUMN_X);
        for (int i = 0; i < count; i++) x[i] = sieve->cells[i] ? NAN : x[i];
        for (int i = count; i < cluster_padded(count); i++) x[i] = x[count - 1];
    } else {
        for (int i = 0; i < count; i++) words[i] = sieve->cells[i] ? UNDRAWN_PRIMITIVE : words[i];
    }
    tile->stand_in = &copy;
    tile->stood_for = sieve->cluster;
    visit(tile, rank, &copy, context);
    tile->stand_in = NULL;
}

void KERNEL(sieve_visit)(Tile *tile, uint32_t rank, const Cluster *cluster, ClusterVisitor *visit,
                         void *context) {
    const Frame *frame = tile->frame;
    const Draw *draw = draw_list_at(frame->draws, rank);
    Sieve sieve = {.cluster = cluster};
    const float *const columns[3] = {cluster_floats(cluster, COLUMN_X), cluster_floats(cluster, COLUMN_Y),
                                     cluster_floats(cluster, COLUMN_Z)};
    for (int i = 0; draw->drawn_as == PRIMITIVE_POINTS && i < frame->cut_count; i++) {
        Section cut = cut_in_mesh(frame, draw, frame->cuts[i]);
        drop_beyond(&sieve, columns, cut.normal, cut.offset);
    }
    for (size_t i = 0; i < frame->def->filters.count; i++)
        apply_filter(&sieve, frame->snapshot, draw, &frame->def->filters.filters[i]);
    int count = settle(&sieve, draw), dropped = 0;
    for (int i = 0; i < count; i++) dropped += sieve.cells[i];
    if (dropped == 0)
        visit(tile, rank, cluster, context);
    else if (dropped < count)
        visit_copy(tile, rank, &sieve, count, visit, context);
}
