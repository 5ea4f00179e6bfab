#include "render/raster/lines.h"

#include "render/raster/clip.h"
#include "render/raster/project.h"
#include "render/raster/raster.h"
#include "render/raster/scatter.h"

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

static bool is_within_a_pixel(const CodedVertices *v, int a, int b) {
    ScreenPoint from = coded_vertex(v, a), to = coded_vertex(v, b);
    return !((v->outcodes[a] | v->outcodes[b]) & NEEDS_CLIPPING) &&
           int_max(abs(to.x - from.x), abs(to.y - from.y)) < SUBPIXELS;
}

// An edge that is shorter than a pixel lights just the pixels of its ends. In a dense mesh six such edges
// share each end, which is then listed once, as a segment of no length.
int KERNEL(lines_project)(const Tile *tile, const Draw *draw, const Cluster *cluster,
                          Segment segments[CLUSTER_MAX_SEGMENTS]) {
    CodedVertices vertices = {0};
    project_vertices(tile, draw, cluster, &vertices);
    uint64_t joined[CLUSTER_MAX_VERTICES] = {0}, dots = 0;
    uint8_t dot_owners[CLUSTER_MAX_VERTICES];
    int count = 0, edges = draw->mesh->kind == PRIMITIVE_TRIANGLES ? 3 : 1;
    for (int index = 0; index < cluster->primitive_count; index++) {
        uint32_t primitive = cluster->words[index];
        for (int edge = 0; edge < edges; edge++) {
            int a = primitive_corner(primitive, edge), b = primitive_corner(primitive, (edge + 1) % 3);
            if (primitive_hidden_edges(primitive) >> edge & 1) continue;
            if (is_within_a_pixel(&vertices, a, b)) {
                dots |= (uint64_t)1 << a | (uint64_t)1 << b;
                dot_owners[a] = dot_owners[b] = (uint8_t)index;
                continue;
            }
            if (joined[a] >> b & 1) continue;
            joined[b] |= (uint64_t)1 << a;
            segments[count].index = index;
            count += find_ends(tile, &vertices, a, b, segments[count].ends);
        }
    }
    for (; dots; dots &= dots - 1) {
        int vertex = __builtin_ctzll(dots);
        segments[count].index = dot_owners[vertex];
        count += find_ends(tile, &vertices, vertex, vertex, segments[count].ends);
    }
    return count;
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

void KERNEL(raster_lines)(Tile *tile, uint32_t rank, const Cluster *cluster) {
    Segment segments[CLUSTER_MAX_SEGMENTS];
    int count = KERNEL(lines_project)(tile, draw_list_at(tile->frame->draws, rank), cluster, segments);
    if (count == 0) return;
    int32_t first_id = tile_add_slot(tile, rank, cluster);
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
