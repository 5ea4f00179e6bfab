#include "render/shade/faces.h"

#include "render/shade/basis.h"
#include "render/shade/colour_map.h"
#include "render/shade/srgb.h"

// In pixels. The triangles on both sides of an edge each paint this much.
#define EDGE_HALF_WIDTH 0.55F

enum { MAX_VECTORS = CLUSTER_MAX_PRIMITIVES / LANES, INDEX_BYTE = 3 };

typedef struct {
    Faces *faces;
    const Surfaces *surfaces;
    const Cluster *cluster;
    // The primitives that are seen, as the cluster holds them but with their index in the top byte.
    int32_t words[CLUSTER_MAX_PRIMITIVES + LANES];
    int vector_count;
    Basis bases[MAX_VECTORS];
} Work;

static void find_seen(Work *work, RunLists lists) {
    const Shader *shader = work->surfaces->shader;
    int32_t seen[CLUSTER_MAX_PRIMITIVES];
    for (int first = 0; first < CLUSTER_MAX_PRIMITIVES; first += LANES) ints_store(seen + first, ints_of(0));
    for (uint32_t next = lists.uniform; next; next = shader->runs[next].next)
        seen[run_indices(shader, next)[0]] = 1;
    for (uint32_t next = lists.mixed; next; next = shader->runs[next].next)
        for (int lane = 0; lane < LANES; lane++) seen[run_indices(shader, next)[lane]] = 1;
    int count = 0;
    for (int first = 0; first < work->cluster->primitive_count; first += LANES)
        count += ints_compress(work->words + count, ints_less(ints_of(0), ints_load(seen + first)),
                               (ints_load(work->cluster->words + first) & 0xffffff) | (first + lane_numbers())
                                                                                          << 24);
    ints_store(work->words + count, ints_of(work->words[0]));
    work->vector_count = (count + LANES - 1) / LANES;
}

static void tabulate(QuadTable *table, const Work *work, Column x, Column y, Column z, Column w) {
    const int8_t *place = work->surfaces->draw->mesh->layout.place;
    const Cluster *cluster = work->cluster;
    const float *columns[4] = {cluster_floats(cluster, place[x]), cluster_floats(cluster, place[y]),
                               cluster_floats(cluster, place[z]), cluster_floats(cluster, place[w])};
    for (int first = 0, count = cluster->vertex_count; first < count; first += LANES)
        table_store(table, first,
                    (Quads){floats_load(columns[0] + first), floats_load(columns[1] + first),
                            floats_load(columns[2] + first), floats_load(columns[3] + first)});
}

INLINE void lookup_corners(Quads corners[3], const QuadTable *table, const Work *work, int vector) {
    for (int i = 0; i < 3; i++) corners[i] = table_lookup(table, work->words + vector * LANES, i);
}

INLINE void store_rows(Row *rows, const Work *work, int vector, Vectors v, Floats last) {
    quads_scatter(rows, (const uint8_t *)(work->words + vector * LANES) + INDEX_BYTE, sizeof *work->words,
                  (Quads){v.x, v.y, v.z, last});
}

INLINE void store_plane(Row *rows, const Work *work, int vector, Floats a, Floats b, Floats c) {
    Vectors plane = plane_through(&work->bases[vector], a, b, c);
    store_rows(rows, work, vector, plane, plane.z);
}

static Floats as_mended(const Work *work, int vector, Floats behind) {
    const Draw *draw = work->surfaces->draw;
    const uint32_t *turned =
        draw->turned + (work->cluster - draw->mesh->full.clusters) * CLUSTER_TURNED_WORDS;
    float signs[LANES];
    for (int lane = 0; lane < LANES; lane++) {
        uint32_t index = (uint32_t)work->words[vector * LANES + lane] >> 8 * INDEX_BYTE;
        signs[lane] = turned[index / 32] >> index % 32 & 1 ? -1 : 1;
    }
    return behind * floats_load(signs);
}

static void prepare_shape(Work *work) {
    const Surfaces *surfaces = work->surfaces;
    QuadTable table;
    tabulate(&table, work, COLUMN_X, COLUMN_Y, COLUMN_Z, COLUMN_NORMAL);
    for (int vector = 0; vector < work->vector_count; vector++) {
        Quads corners[3];
        lookup_corners(corners, &table, work, vector);
        Basis *basis = &work->bases[vector];
        Floats behind;
        Vectors face = find_basis(basis, surfaces, corners, &behind);
        if ((surfaces->needs & (NEEDS_NORMALS | NEEDS_MARKS)) != NEEDS_NORMALS)
            store_rows(work->faces->total, work, vector, basis->total,
                       surfaces->draw->turned ? as_mended(work, vector, behind) : behind);
        if (!(surfaces->needs & NEEDS_NORMALS)) continue;

        Vectors n[3];
        find_corner_normals(n, basis, surfaces->draw, corners, face, behind);
        store_rows(work->faces->normal[0], work, vector, plane_through(basis, n[0].x, n[1].x, n[2].x),
                   basis->total.x);
        store_rows(work->faces->normal[1], work, vector, plane_through(basis, n[0].y, n[1].y, n[2].y),
                   basis->total.y);
        store_rows(work->faces->normal[2], work, vector, plane_through(basis, n[0].z, n[1].z, n[2].z),
                   basis->total.z);
    }
}

// The directions in which the normal map's u grows and its v falls, since green points up the image.
static void store_tangents(const Work *work, int vector, const Quads uv[3]) {
    const float(*m)[3] = work->surfaces->draw->material->maps[MAP_NORMAL].transform;
    const Basis *basis = &work->bases[vector];
    Floats du[2], dv[2];
    for (int i = 0; i < 2; i++) {
        Floats u = uv[i + 1].x - uv[0].x, v = uv[i + 1].y - uv[0].y;
        du[i] = u * m[0][0] + v * m[0][1];
        dv[i] = u * m[1][0] + v * m[1][1];
    }
    // On the back of a face, glTF reverses the whole bent normal.
    Floats sign = floats_flip(du[0] * dv[1] - du[1] * dv[0], basis->normal_sign);
    Vectors right = vectors_add_scaled(vectors_scale(basis->edges[0], dv[1]), basis->edges[1], -dv[0]);
    Vectors up = vectors_add_scaled(vectors_scale(basis->edges[0], du[1]), basis->edges[1], -du[0]);
    store_rows(work->faces->tangents[0], work, vector, vectors_flip(right, sign), sign);
    store_rows(work->faces->tangents[1], work, vector, vectors_flip(up, sign), sign);
}

static void prepare_uvs(const Work *work, int set) {
    const Surfaces *surfaces = work->surfaces;
    bool has_tangents =
        surfaces->needs & NEEDS_TANGENTS && (surfaces->draw->material->maps[MAP_NORMAL].uv_set != 0) == set;
    const MaterialMap *map = first_map_of(surfaces->draw, set);
    const float texels[2] = {texels_per_unit(surfaces->tile, map, 0),
                             texels_per_unit(surfaces->tile, map, 1)};
    Column u = set ? COLUMN_U1 : COLUMN_U0, v = set ? COLUMN_V1 : COLUMN_V0;
    QuadTable table;
    tabulate(&table, work, u, v, u, v);
    for (int vector = 0; vector < work->vector_count; vector++) {
        Quads uv[3];
        lookup_corners(uv, &table, work, vector);
        const Basis *basis = &work->bases[vector];
        store_rows(work->faces->uvs[set][0], work, vector, plane_through(basis, uv[0].x, uv[1].x, uv[2].x),
                   texel_span(basis, (Floats[3]){uv[0].x, uv[1].x, uv[2].x},
                              (Floats[3]){uv[0].y, uv[1].y, uv[2].y}, texels));
        store_plane(work->faces->uvs[set][1], work, vector, uv[0].y, uv[1].y, uv[2].y);
        if (has_tangents) store_tangents(work, vector, uv);
    }
}

static void prepare_colours(const Work *work) {
    const Draw *draw = work->surfaces->draw;
    const uint32_t *colours = cluster_column(work->cluster, draw->mesh->layout.place[COLUMN_COLOUR]);
    for (int vector = 0; vector < work->vector_count; vector++) {
        Ints words = ints_load(work->words + vector * LANES);
        Colours c[3];
        for (int i = 0; i < 3; i++) c[i] = colours_unpack(ints_gather(colours, ints_byte(words, i)));
        for (int i = 0; draw->material->physical && i < 3; i++) c[i] = colours_as_light(c[i]);
        store_plane(work->faces->colour[0], work, vector, c[0].r, c[1].r, c[2].r);
        store_plane(work->faces->colour[1], work, vector, c[0].g, c[1].g, c[2].g);
        store_plane(work->faces->colour[2], work, vector, c[0].b, c[1].b, c[2].b);
        if (draw->translucent) store_plane(work->faces->colour[3], work, vector, c[0].a, c[1].a, c[2].a);
    }
}

static void prepare_ramp(const Work *work) {
    for (int vector = 0; vector < work->vector_count; vector++) {
        Ints words = ints_load(work->words + vector * LANES);
        Floats at[3];
        ramp_positions_at_corners(work->surfaces->draw, work->cluster, ints_byte(words, INDEX_BYTE), words, 3,
                                  at);
        store_plane(work->faces->colour[0], work, vector, at[0], at[1], at[2]);
    }
}

static void prepare_edges(const Work *work) {
    const Tile *tile = work->surfaces->tile;
    bool curved = tile->frame->view.projection == PROJECTION_ANGULAR;
    float width = EDGE_HALF_WIDTH / tile->lens.scale;
    for (int vector = 0; vector < work->vector_count; vector++) {
        Ints primitives =
            ints_gather(work->cluster->words, ints_byte(ints_load(work->words + vector * LANES), INDEX_BYTE));
        for (int edge = 0; edge < 3; edge++) {
            Vectors plane = edge_plane(&work->bases[vector], edge);
            Floats limit = slope_squared(vectors_scale(plane, floats_of(width)), curved);
            Mask shown = ints_equal(primitives & (1 << (24 + edge)), ints_of(0));
            store_rows(work->faces->edges[edge], work, vector, plane,
                       floats_select(shown, limit, floats_of(0)));
        }
    }
}

void KERNEL(faces_prepare)(Faces *faces, const Surfaces *surfaces, const Cluster *cluster, RunLists lists) {
    Work work; // large, and an initializer would clear it
    work.faces = faces;
    work.surfaces = surfaces;
    work.cluster = cluster;
    find_seen(&work, lists);
    lookahead_step(&surfaces->tile->lookahead);
    prepare_shape(&work);
    lookahead_step(&surfaces->tile->lookahead);
    for (int set = 0; set < MESH_UV_SETS; set++)
        if (surfaces->needs & needs_uv_set(set)) prepare_uvs(&work, set);
    if (surfaces->needs & NEEDS_RAMP)
        prepare_ramp(&work);
    else if (surfaces->needs & NEEDS_COLOURS)
        prepare_colours(&work);
    if (surfaces->needs & NEEDS_MARKS) prepare_edges(&work);
}
