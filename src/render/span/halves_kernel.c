// Triangles become spans. The row of the middle corner cuts each into two halves with a flat base, and in a
// half both ends of the spans move by a constant step from row to row.
#include "render/raster/clip.h"
#include "render/raster/project.h"
#include "render/span/span.h"

typedef struct {
    SpanBuffer *spans;
    const Tile *tile;
    uint32_t rank;
    int32_t id;
    int hidden_sign; // of the area of the triangles that are not drawn
} Target;

// In pixels, it crosses the row y at x + y * step.
typedef struct {
    double x, step;
} Edge;

// The nearness at (x, y) is at_origin + x * per_x + y * per_y.
typedef struct {
    double at_origin, per_x, per_y;
    double least, most; // of the corners: rounding must not take a sliver outside its bounds
} Plane;

INLINE double pixels_of(int32_t subpixels) { return subpixels * (1.0 / SUBPIXELS); }

INLINE int first_sample_within(int32_t position, int size) {
    return int_min(int_max((position + SUBPIXELS - 1) >> SUBPIXEL_BITS, 0), size);
}

INLINE Edge edge_down(ScreenPoint from, ScreenPoint to) {
    double step = (double)(to.x - from.x) / (to.y - from.y);
    return (Edge){pixels_of(from.x) - pixels_of(from.y) * step, step};
}

// The first sample on or after the edge. Corners are snapped, so an edge either meets a sample or misses it
// by at least 2^-30 of a pixel, and this is exactly the rasterizer's top-left rule.
INLINE int edge_sample(Edge edge, int y, int width) {
    return (int)clamp(edge.x + y * edge.step + (1 - 0x1p-31), 0, width);
}

INLINE Plane plane_through(ScreenPoint a, ScreenPoint b, ScreenPoint c, int64_t area) {
    double to_b = (double)b.nearness - a.nearness, to_c = (double)c.nearness - a.nearness;
    double scale = SUBPIXELS / (double)area;
    double per_x = (to_b * (c.y - a.y) - to_c * (b.y - a.y)) * scale;
    double per_y = (to_c * (b.x - a.x) - to_b * (c.x - a.x)) * scale;
    float least = a.nearness < b.nearness ? a.nearness : b.nearness,
          most = a.nearness > b.nearness ? a.nearness : b.nearness;
    return (Plane){a.nearness - pixels_of(a.x) * per_x - pixels_of(a.y) * per_y, per_x, per_y,
                   least < c.nearness ? least : c.nearness, most > c.nearness ? most : c.nearness};
}

INLINE float plane_nearness(const Plane *plane, int x, int y) {
    return (float)clamp(plane->at_origin + y * plane->per_y + x * plane->per_x, plane->least, plane->most);
}

static void insert_half(const Target *target, const Plane *plane, Edge left_edge, Edge right_edge, int top,
                        int bottom) {
    float margin = tie_margin((float)(plane->most > 0 ? plane->most : plane->least),
                              (float)(fabs(plane->per_x) + fabs(plane->per_y)));
    for (int y = top; y < bottom; y++) {
        int left = edge_sample(left_edge, y, target->tile->width),
            right = edge_sample(right_edge, y, target->tile->width);
        if (left >= right) continue;
        Span span = span_between(left, right, plane_nearness(plane, left, y),
                                 plane_nearness(plane, right - 1, y), target->id);
        KERNEL(span_insert)(target->spans, target->rank, span, margin, y, left, right);
    }
}

// Twice the area in square subpixels, positive for corners that go clockwise in the picture.
INLINE int64_t area_of(ScreenPoint a, ScreenPoint b, ScreenPoint c) {
    return (int64_t)(b.x - a.x) * (c.y - a.y) - (int64_t)(b.y - a.y) * (c.x - a.x);
}

INLINE void order_by_height(ScreenPoint *upper, ScreenPoint *lower) {
    ScreenPoint a = *upper, b = *lower;
    *upper = a.y <= b.y ? a : b;
    *lower = a.y <= b.y ? b : a;
}

INLINE void insert_triangle(const Target *target, ScreenPoint a, ScreenPoint b, ScreenPoint c) {
    const Tile *tile = target->tile;
    int64_t area = area_of(a, b, c);
    int left = first_sample_within(int_min(int_min(a.x, b.x), c.x), tile->width);
    int right = first_sample_within(int_max(int_max(a.x, b.x), c.x), tile->width);
    int top = first_sample_within(int_min(int_min(a.y, b.y), c.y), tile->height);
    int bottom = first_sample_within(int_max(int_max(a.y, b.y), c.y), tile->height);
    if ((area == 0) | (area * target->hidden_sign > 0) | (left == right) | (top == bottom)) return;

    order_by_height(&a, &b);
    order_by_height(&b, &c);
    order_by_height(&a, &b);
    area = area_of(a, b, c);
    Plane plane = plane_through(a, b, c, area);
    Edge whole = edge_down(a, c);
    int middle = first_sample_within(b.y, tile->height);
    if (top < middle) {
        Edge upper = edge_down(a, b);
        insert_half(target, &plane, area > 0 ? whole : upper, area > 0 ? upper : whole, top, middle);
    }
    if (middle < bottom) {
        Edge lower = edge_down(b, c);
        insert_half(target, &plane, area > 0 ? whole : lower, area > 0 ? lower : whole, middle, bottom);
    }
}

static void insert_clipped(const Target *target, const CodedVertices *vertices, const int corners[3]) {
    float points[3][3];
    for (int i = 0; i < 3; i++)
        for (int axis = 0; axis < 3; axis++) points[i][axis] = vertices->in_view[axis][corners[i]];
    ScreenPoint polygon[CLIP_MAX_CORNERS];
    int count = clip_triangle(&target->tile->lens, points[0], points[1], points[2], polygon);
    for (int i = 1; i + 1 < count; i++) insert_triangle(target, polygon[0], polygon[i], polygon[i + 1]);
}

void KERNEL(span_triangles)(SpanBuffer *spans, uint32_t rank, const Cluster *cluster, int32_t first_id) {
    const Tile *tile = spans->tile;
    const Draw *draw = draw_list_at(tile->frame->draws, rank);
    Target target = {spans, tile, rank,
                     .hidden_sign = draw->mirrored ? -draw->hidden_side : draw->hidden_side};
    CodedVertices vertices = {0};
    project_vertices(tile, draw, cluster, &vertices);
    for (int index = 0; index < cluster->primitive_count; index++) {
        uint32_t primitive = cluster->words[index];
        int a = primitive_corner(primitive, 0), b = primitive_corner(primitive, 1),
            c = primitive_corner(primitive, 2);
        const int32_t *codes = vertices.outcodes;
        if (codes[a] & codes[b] & codes[c] & OUTSIDE_ANY) continue;
        target.id = first_id | index;
        if ((codes[a] | codes[b] | codes[c]) & NEEDS_CLIPPING)
            insert_clipped(&target, &vertices, (const int[3]){a, b, c});
        else
            insert_triangle(&target, coded_vertex(&vertices, a), coded_vertex(&vertices, b),
                            coded_vertex(&vertices, c));
    }
}
