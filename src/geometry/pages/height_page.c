// From a patch of heights to clusters. The grid is regular, so nothing has to be welded or sorted.
#include "geometry/pages/height_page.h"

#include "geometry/welding/chunk.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

// A cluster of the surface has 9 by 7 vertices and 96 triangles, and one of a strip two rows of vertices.
enum { CLUSTER_COLUMNS = 8, CLUSTER_ROWS = 6, STRIP_STEPS = CLUSTER_MAX_VERTICES / 2 - 1 };
enum {
    SIDE_VERTICES = PAGE_CELLS + 3, // with the corners of an apron
    MOST_CLUSTERS = PAGE_CELLS / CLUSTER_COLUMNS * (PAGE_CELLS / CLUSTER_ROWS) +
                    2 * SIDE_COUNT * (SIDE_VERTICES / STRIP_STEPS + 1),
    VERTEX_WORDS = 6,
};
#define ALL_EDGES_HIDDEN (7U << 24)

// In the order of the columns.
typedef struct {
    float position[3];
    uint32_t normal;
    float uv[2];
} Vertex;

typedef struct {
    const HeightField *field;
    ClusterLayout layout;
    GridSlopes slopes;
    int columns, rows;                                          // of cells
    double grid_columns[PAGE_SAMPLES], grid_rows[PAGE_SAMPLES]; // of each sample
    HeightPatch heights;
    Vertex vertices[PAGE_CELLS + 1][PAGE_CELLS + 1];

    Cluster clusters[MOST_CLUSTERS];
    size_t cluster_count, word_count;
    uint32_t words[MOST_CLUSTERS * (CLUSTER_MAX_PRIMITIVES + VERTEX_WORDS * CLUSTER_MAX_VERTICES)];
} Maker;

ClusterLayout height_layout(const HeightField *field) {
    return cluster_layout((bool[COLUMN_COUNT]){
        true, true, true, true, [COLUMN_U0] = field->has_uvs, [COLUMN_V0] = field->has_uvs});
}

void height_field_position(const HeightField *field, double column, double row, float position[2]) {
    position[0] = (float)(field->first.x + field->down.x * row + field->across.x * column);
    position[1] = (float)(field->first.y + field->down.y * row + field->across.y * column);
}

static Vertex vertex_at(const HeightField *field, double column, double row, float height, uint32_t normal) {
    Vertex vertex = {.position[2] = height, .normal = normal};
    height_field_position(field, column, row, vertex.position);
    if (!field->has_uvs) return vertex;
    vertex.uv[0] = (float)((column + 0.5) / (double)field->width);
    vertex.uv[1] = (float)((row + 0.5) / (double)field->height);
    return vertex;
}

static void place_samples(double places[PAGE_SAMPLES], size_t first, uint32_t level, size_t count) {
    for (size_t i = 0; i < PAGE_SAMPLES; i++)
        places[i] = first + i > 0 ? (double)level_to_grid(first + i - 1, level, count) : -1;
}

static void make_vertices(Maker *maker) {
    const double *columns = maker->grid_columns + 1, *rows = maker->grid_rows + 1;
    Float4 slope_across = {(float)maker->slopes.across.x, (float)maker->slopes.across.y, 0, 0};
    Float4 slope_down = {(float)maker->slopes.down.x, (float)maker->slopes.down.y, 0, 0};
    for (int y = 0; y <= maker->rows; y++)
        for (int x = 0; x <= maker->columns; x++) {
            const float *here = &maker->heights.samples[y + 1][x + 1];
            float across = grid_rise(here[-1], *here, here[1], (float)(columns[x] - columns[x - 1]),
                                     (float)(columns[x + 1] - columns[x]));
            float down =
                grid_rise(maker->heights.samples[y][x + 1], *here, maker->heights.samples[y + 2][x + 1],
                          (float)(rows[y] - rows[y - 1]), (float)(rows[y + 1] - rows[y]));
            uint32_t normal = normal_pack((Float4){0, 0, 1, 0} - slope_across * across - slope_down * down);
            maker->vertices[y][x] =
                vertex_at(maker->field, columns[x], rows[y], *here, normal ? normal : NORMAL_FALLBACK);
        }
}

// A vertex in a hole is no primitive's, and takes the place of one that is.
static void add_cluster(Maker *maker, const Vertex *vertices, int vertex_count, const uint32_t *primitives,
                        int count) {
    if (count == 0) return;
    Cluster *cluster = &maker->clusters[maker->cluster_count++];
    *cluster = (Cluster){maker->words + maker->word_count, (uint16_t)vertex_count, (uint16_t)count, 0};
    maker->word_count += cluster_word_count(cluster, &maker->layout);
    memset(cluster->words, 0, (size_t)cluster_padded(count) * sizeof *primitives);
    memcpy(cluster->words, primitives, (size_t)count * sizeof *primitives);
    uint32_t *columns = cluster_column(cluster, 0);
    for (int i = 0, padded = cluster_padded(vertex_count); i < padded; i++) {
        const Vertex *vertex = &vertices[int_min(i, vertex_count - 1)];
        if (!isfinite(vertex->position[2])) vertex = &vertices[primitive_corner(*primitives, 0)];
        for (int column = 0; column < maker->layout.count; column++)
            columns[column * padded + i] =
                SCALAR_AT(uint32_t, (const uint8_t *)vertex + column * sizeof *columns);
    }
}

static uint32_t primitive_of(uint32_t a, uint32_t b, uint32_t c) { return a | b << 8 | c << 16; }

static void add_surface(Maker *maker, int left, int top) {
    int width = int_min(CLUSTER_COLUMNS, maker->columns - left) + 1,
        height = int_min(CLUSTER_ROWS, maker->rows - top) + 1;
    Vertex vertices[CLUSTER_MAX_VERTICES];
    float heights[CLUSTER_MAX_VERTICES] = {0};
    for (int y = 0, at = 0; y < height; y++)
        for (int x = 0; x < width; x++, at++) {
            vertices[at] = maker->vertices[top + y][left + x];
            heights[at] = vertices[at].position[2];
        }
    uint32_t primitives[CLUSTER_MAX_PRIMITIVES];
    int count = 0;
    for (int y = 0; y + 1 < height; y++)
        for (int x = 0; x + 1 < width; x++) {
            GridTriangle pair[2];
            int made = grid_triangles(heights, (uint32_t)(y * width + x), (uint32_t)width,
                                      maker->slopes.anticlockwise, pair);
            for (const GridTriangle *triangle = pair; triangle < pair + made; triangle++)
                primitives[count++] =
                    primitive_of(triangle->corners[0], triangle->corners[1], triangle->corners[2]) |
                    (uint32_t)triangle->hidden_edges << 24;
        }
    add_cluster(maker, vertices, width * height, primitives, count);
}

// A row of vertices along one side of the page.
typedef struct {
    Vertex vertices[SIDE_VERTICES];
    int count;
} Edge;

// Joins an edge to one that lies further out or below.
static void add_strip(Maker *maker, GridSide side, const Edge *inner, const Edge *outer,
                      uint32_t hidden_edges) {
    bool is_reversed = (side == SIDE_TOP || side == SIDE_RIGHT) != maker->slopes.anticlockwise;
    for (int first = 0; first + 1 < inner->count; first += STRIP_STEPS) {
        Vertex vertices[CLUSTER_MAX_VERTICES];
        uint32_t primitives[CLUSTER_MAX_PRIMITIVES], used = 0;
        int count = 0;
        for (int i = first; i < inner->count && i <= first + STRIP_STEPS; i++) {
            vertices[used++] = inner->vertices[i];
            vertices[used++] = outer->vertices[i];
            for (uint32_t half = 0; i > first && half < 2; half++) {
                uint32_t a = used - 4, b = used - 2 + half, c = used - 1 - 2 * half;
                if (isfinite(vertices[a].position[2] + vertices[b].position[2] + vertices[c].position[2]))
                    primitives[count++] =
                        (is_reversed ? primitive_of(a, c, b) : primitive_of(a, b, c)) | hidden_edges;
            }
        }
        add_cluster(maker, vertices, (int)used, primitives, count);
    }
}

static Vertex border_vertex(const Maker *maker, GridSide side, int i) {
    return side <= SIDE_BOTTOM ? maker->vertices[side == SIDE_TOP ? 0 : maker->rows][i]
                               : maker->vertices[i][side == SIDE_LEFT ? 0 : maker->columns];
}

// Returns the edge that the side's skirt hangs from, having added any apron. At the rim of a grid that stands
// alone there is neither.
static Edge add_border(Maker *maker, GridSide side) {
    const HeightField *field = maker->field;
    bool is_row = side <= SIDE_BOTTOM, is_last = side == SIDE_BOTTOM || side == SIDE_RIGHT;
    int steps = is_row ? maker->columns : maker->rows;
    const double *along = (is_row ? maker->grid_columns : maker->grid_rows) + 1;
    double across = is_row ? maker->grid_rows[is_last ? maker->rows + 1 : 1]
                           : maker->grid_columns[is_last ? maker->columns + 1 : 1];
    Edge inner = {0}, outer = {0};
    if (across > 0 && across < (double)(is_row ? field->height : field->width) - 1) {
        for (; inner.count <= steps; inner.count++)
            inner.vertices[inner.count] = border_vertex(maker, side, inner.count);
        return inner;
    }
    if (!field->seams[side]) return outer;

    across += is_last ? APRON_WIDTH : -APRON_WIDTH;
    int last = steps + (along[steps] == (double)height_field_side_length(field, side) - 1);
    for (int i = along[0] == 0 ? -1 : 0; i <= last; i++) {
        int kept = int_min(int_max(i, 0), steps);
        Vertex rim = inner.vertices[inner.count++] = border_vertex(maker, side, kept);
        double place = along[kept] + (i - kept) * APRON_WIDTH;
        float height = field->seams[side][(ptrdiff_t)along[kept] + i - kept + 1];
        outer.vertices[outer.count++] =
            vertex_at(field, is_row ? place : across, is_row ? across : place, height, rim.normal);
    }
    add_strip(maker, side, &inner, &outer, 0);
    return outer;
}

static Page *finish(Maker *maker, size_t bare_count) {
    Page *page = page_create(maker->word_count);
    if (!page) return NULL;
    memcpy(page->words, maker->words, maker->word_count * sizeof *page->words);
    for (Cluster *cluster = maker->clusters; cluster < maker->clusters + maker->cluster_count; cluster++)
        cluster->words = page->words + (cluster->words - maker->words);
    ClusterMesh shape = {.kind = PRIMITIVE_TRIANGLES, .layout = maker->layout};
    if (page_set_form(page, PAGE_BARE, &shape, maker->clusters, bare_count) &&
        page_set_form(page, PAGE_SKIRTED, &shape, maker->clusters, maker->cluster_count))
        return page;
    page_destroy(page);
    return NULL;
}

Page *height_page_create(const HeightField *field, PatchPlace place, PatchPart part, const HeightPatch *patch,
                         float skirt_depth) {
    Maker *maker = malloc(sizeof *maker);
    if (!maker) return NULL;
    maker->field = field;

    maker->layout = height_layout(field);
    maker->slopes = grid_slopes(field->across, field->down);
    maker->columns = part.columns;
    maker->rows = part.rows;
    place_samples(maker->grid_columns, (size_t)place.column * PAGE_CELLS + part.left, place.level,
                  field->width);
    place_samples(maker->grid_rows, (size_t)place.row * PAGE_CELLS + part.top, place.level, field->height);
    maker->cluster_count = maker->word_count = 0;
    for (int y = 0; y < part.rows + 3; y++)
        for (int x = 0; x < part.columns + 3; x++)
            maker->heights.samples[y][x] =
                (float)(patch->samples[part.top + y][part.left + x] * field->scale + field->offset);
    make_vertices(maker);
    for (int top = 0; top < maker->rows; top += CLUSTER_ROWS)
        for (int left = 0; left < maker->columns; left += CLUSTER_COLUMNS) add_surface(maker, left, top);

    Edge edges[SIDE_COUNT];
    for (GridSide side = 0; side < SIDE_COUNT; side++) edges[side] = add_border(maker, side);
    size_t bare_count = maker->cluster_count;
    for (GridSide side = 0; side < SIDE_COUNT; side++) {
        Edge hem = edges[side];
        for (int i = 0; i < hem.count; i++) hem.vertices[i].position[2] -= skirt_depth;
        add_strip(maker, side, &edges[side], &hem, ALL_EDGES_HIDDEN);
    }
    Page *page = finish(maker, bare_count);
    free(maker);
    return page;
}
