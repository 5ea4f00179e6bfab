#include "render/raster/lines.h"

#include "render/raster/clip.h"
#include "render/raster/project.h"
#include "render/raster/raster.h"
#include "render/raster/short_lines.h"

#include <stdlib.h>

static bool find_ends(const Tile *tile, const CodedVertices *v, int a, int b, ScreenPoint ends[2]) {
    if (v->outcodes[a] & v->outcodes[b] & OUTSIDE_ANY) return false;
    if ((v->outcodes[a] | v->outcodes[b]) & NEEDS_CLIPPING)
        return clip_line(&tile->lens, (float[3]){v->in_view[0][a], v->in_view[1][a], v->in_view[2][a]},
                         (float[3]){v->in_view[0][b], v->in_view[1][b], v->in_view[2][b]}, ends);
    ends[0] = coded_vertex(v, a);
    ends[1] = coded_vertex(v, b);
    return true;
}

// Each is its two vertices and its primitive, in three bytes.
typedef struct {
    int32_t words[CLUSTER_MAX_SEGMENTS + LANES];
    int count;
    uint8_t owners[CLUSTER_MAX_VERTICES]; // some primitive of each vertex
} Edges;

// An edge that two triangles share comes once.
static void list_edges(Edges *edges, const Draw *draw, const Cluster *cluster) {
    memset(edges->owners, 0, sizeof edges->owners);
    uint64_t joined[CLUSTER_MAX_VERTICES] = {0};
    int count = 0, sides = draw->mesh->kind == PRIMITIVE_TRIANGLES ? 3 : 1;
    for (int index = 0; index < cluster->primitive_count; index++) {
        uint32_t primitive = cluster->words[index];
#pragma GCC unroll 3
        for (int side = 0; side < 3; side++) {
            if (side == sides) break;
            int a = primitive_corner(primitive, side), b = primitive_corner(primitive, (side + 1) % 3);
            uint64_t is_shown = !(primitive_hidden_edges(primitive) >> side & 1);
            edges->words[count] = a | b << 8 | index << 16;
            count += (int)(is_shown & ~(joined[a] >> b));
            joined[b] |= is_shown << a;
            edges->owners[a] = edges->owners[b] = (uint8_t)index;
        }
    }
    ints_store(edges->words + count, ints_of(0));
    edges->count = count;
}

static bool is_within_a_pixel(const CodedVertices *v, int a, int b) {
    ScreenPoint from = coded_vertex(v, a), to = coded_vertex(v, b);
    return !((v->outcodes[a] | v->outcodes[b]) & NEEDS_CLIPPING) &&
           int_max(abs(to.x - from.x), abs(to.y - from.y)) < SUBPIXELS;
}

// An edge that is shorter than a pixel lights just the pixels of its ends. In a dense mesh six such edges
// share each end, which is then listed once, as a segment of no length.
static int project_edges(const Tile *tile, const Draw *draw, const Cluster *cluster, const Edges *edges,
                         Segment segments[CLUSTER_MAX_SEGMENTS]) {
    CodedVertices vertices = {0};
    project_vertices(tile, draw, cluster, &vertices);
    uint64_t dots = 0;
    int count = 0;
    for (const int32_t *edge = edges->words; edge < edges->words + edges->count; edge++) {
        int a = *edge & 255, b = *edge >> 8 & 255, index = *edge >> 16;
        if (is_within_a_pixel(&vertices, a, b)) {
            dots |= (uint64_t)1 << a | (uint64_t)1 << b;
            continue;
        }
        segments[count].index = index;
        count += find_ends(tile, &vertices, a, b, segments[count].ends);
    }
    for (; dots; dots &= dots - 1) {
        int vertex = __builtin_ctzll(dots);
        segments[count].index = edges->owners[vertex];
        count += find_ends(tile, &vertices, vertex, vertex, segments[count].ends);
    }
    return count;
}

int KERNEL(lines_project)(const Tile *tile, const Draw *draw, const Cluster *cluster,
                          Segment segments[CLUSTER_MAX_SEGMENTS]) {
    Edges edges;
    list_edges(&edges, draw, cluster);
    return project_edges(tile, draw, cluster, &edges, segments);
}

static int nearest_sample(int32_t position) { return (position + SUBPIXELS / 2) >> SUBPIXEL_BITS; }

static ScreenPoint transposed(ScreenPoint p) { return (ScreenPoint){p.y, p.x, p.nearness}; }

int KERNEL(segment_pixels)(const Tile *tile, const Segment *segment, LinePixel pixels[SEGMENT_MAX_PIXELS]) {
    // A steep segment is drawn as a flat one with the axes exchanged, and always from its lower x.
    ScreenPoint a = segment->ends[0], b = segment->ends[1];
    if (a.x == b.x && a.y == b.y) {
        *pixels = (LinePixel){nearest_sample(a.x), nearest_sample(a.y), a.nearness};
        return pixels->x >= 0 && pixels->x < tile->width && pixels->y >= 0 && pixels->y < tile->height;
    }
    bool steep = abs(b.y - a.y) > abs(b.x - a.x);
    if (steep) a = transposed(a), b = transposed(b);
    ScreenPoint from = a.x <= b.x ? a : b, to = a.x <= b.x ? b : a;
    int columns = steep ? tile->height : tile->width, rows = steep ? tile->width : tile->height;

    double per_length = to.x > from.x ? 1.0 / (to.x - from.x) : 0;
    int count = 0, last = int_min(nearest_sample(to.x), columns - 1);
    for (int x = int_max(nearest_sample(from.x), 0); x <= last; x++) {
        double t = clamp((x * SUBPIXELS - from.x) * per_length, 0, 1);
        int y = nearest_sample(from.y + (int32_t)(t * (to.y - from.y)));
        pixels[count] = (LinePixel){steep ? y : x, steep ? x : y,
                                    (float)(from.nearness + t * ((double)to.nearness - from.nearness))};
        count += y >= 0 && y < rows;
    }
    return count;
}

// Leaves the long ones in `edges`. As in project_edges(), the ends of tiny ones are listed once.
static void take_short_edges(Edges *edges, const ScreenVertices *screen, Edges *taken) {
    int long_count = 0, count = 0;
    Ints dots[2] = {ints_of(0), ints_of(0)}; // a bit for each vertex, in any lane
    for (int first = 0; first < edges->count; first += LANES) {
        Ints words = ints_load(edges->words + first);
        Ints lengths = line_lengths(corners_lookup(screen, edges->words + first, 0),
                                    corners_lookup(screen, edges->words + first, 1));
        Mask listed = mask_first(edges->count - first),
             is_tiny = listed & ints_less(lengths, ints_of(SUBPIXELS)),
             is_short = listed & ints_less(lengths, ints_of(SHORT_LINE_PIXELS * SUBPIXELS));
        for (int end = 0; end < 2; end++) {
            Ints vertex = ints_byte(words, end), bit = (Ints)((Words)ints_of(1) << (Words)(vertex & 31));
            for (int half = 0; half < 2; half++)
                dots[half] |= ints_select(is_tiny & ints_equal(vertex >> 5, ints_of(half)), bit, ints_of(0));
        }
        count += ints_compress(taken->words + count, mask_without(is_short, is_tiny), words);
        long_count += ints_compress(edges->words + long_count, mask_without(listed, is_short), words);
    }
    uint64_t all = 0;
    for (int lane = 0; lane < LANES; lane++)
        all |= (uint32_t)ints_lane(&dots[0], lane) | (uint64_t)(uint32_t)ints_lane(&dots[1], lane) << 32;
    for (; all; all &= all - 1) {
        int vertex = __builtin_ctzll(all);
        taken->words[count++] = vertex | vertex << 8 | edges->owners[vertex] << 16;
    }
    ints_store(taken->words + count, ints_of(0));
    taken->count = count;
    edges->count = long_count;
}

static void draw_short_edges(Tile *tile, uint32_t rank, const ScreenVertices *screen, Edges *all,
                             int32_t first_id) {
    Edges edges;
    take_short_edges(all, screen, &edges);
    Scatter scatter; // large, and an initializer would clear it
    scatter.count = 0;
    for (int plane = 0; plane < tile->plane_count; plane++) {
        for (int first = 0; first < edges.count; first += LANES) {
            Corners a = corners_lookup(screen, edges.words + first, 0),
                    b = corners_lookup(screen, edges.words + first, 1);
            a.x -= sample_offsets[0][plane], b.x -= sample_offsets[0][plane];
            a.y -= sample_offsets[1][plane], b.y -= sample_offsets[1][plane];
            if (scatter.count > SCATTER_CAPACITY - SHORT_LINE_ROOM)
                plot_short_lines(&scatter, tile, plane, rank, first_id);
            scatter_short_lines(&scatter, tile, mask_first(edges.count - first), a, b,
                                ints_load(edges.words + first) >> 16);
        }
        plot_short_lines(&scatter, tile, plane, rank, first_id);
    }
}

void KERNEL(raster_lines)(Tile *tile, uint32_t rank, const Cluster *cluster) {
    const Draw *draw = draw_list_at(tile->frame->draws, rank);
    Edges edges;
    list_edges(&edges, draw, cluster);
    int32_t first_id = tile_add_slot(tile, rank, cluster);
    ScreenVertices screen;
    if (!tile->peel.active && !project_cluster(tile, draw, cluster, &screen))
        draw_short_edges(tile, rank, &screen, &edges, first_id);
    Segment segments[CLUSTER_MAX_SEGMENTS];
    int count = edges.count > 0 ? project_edges(tile, draw, cluster, &edges, segments) : 0;
    for (int plane = 0; plane < tile->plane_count; plane++)
        for (int i = 0; i < count; i++) {
            Segment segment = segments[i];
            for (int end = 0; end < 2; end++) {
                segment.ends[end].x -= sample_offsets[0][plane];
                segment.ends[end].y -= sample_offsets[1][plane];
            }
            LinePixel pixels[SEGMENT_MAX_PIXELS];
            int length = KERNEL(segment_pixels)(tile, &segment, pixels);
            for (const LinePixel *p = pixels; p < pixels + length; p++)
                plot_beyond_peel(tile, plane * PLANE_STRIDE + TILE_PLACE(p->x, p->y), p->nearness, rank,
                                 first_id | segment.index);
        }
}
