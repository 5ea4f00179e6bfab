// Lines and points in the angular projection. A line is halved until its parts look straight.
//
// Azimuths are counted from the tile's middle, in "tile space", so the seam behind the eye lies as far away
// as it can.
#include "render/raster/lines.h"
#include "render/raster/scatter.h"
#include "render/ray/ray.h"
#include "render/tile/vertices.h"

// A line's part is drawn once it spans no more pixels than this. Next to a pole it may never get that short.
enum { STRAIGHT_PIXELS = 6, MAX_HALVINGS = 16 };

typedef struct {
    Tile *tile;
    const Draw *draw;
    uint32_t rank;
    int32_t first_id;
} Plotter;

typedef struct {
    Vec3 position; // in tile space
    float x, y;    // in the tile
    float distance;
} Spot;

static float middle_of(int size) { return (float)(size - 1) / 2; }

// Whether a cone about the direction of a spot may reach within `margin` pixels of the tile.
static bool cone_reaches_tile(const Tile *tile, const Spot *axis, double angle, double margin) {
    double scale = tile->lens.scale;
    if (fabsf(axis->y - middle_of(tile->height)) > middle_of(tile->height) + margin + angle * scale)
        return false;
    double latitude = fabsf(axis->y - tile->lens.centre_y) / scale;
    if (latitude + angle >= PI / 2) return true;
    return fabsf(axis->x - middle_of(tile->width)) <=
           middle_of(tile->width) + margin + asin(sin(angle) / cos(latitude)) * scale;
}

// atan2 to within 2e-7, which unlike the C library's is the same everywhere: the series of Abramowitz and
// Stegun, 4.4.49.
INLINE Floats angle_of(Floats y, Floats x) {
    static const float terms[] = {-0.0161657367F, 0.0429096138F, -0.0752896400F, 0.1065626393F,
                                  -0.1420889944F, 0.1999355085F, -0.3333314528F, 1};
    Floats across = floats_abs(y), along = floats_abs(x);
    Floats ratio = floats_min(across, along) / floats_max(floats_max(across, along), floats_of(1e-37F));
    Floats angle = floats_of(0.0028662257F);
    for (size_t i = 0; i < sizeof terms / sizeof *terms; i++) angle = angle * (ratio * ratio) + terms[i];
    angle *= ratio;
    angle = floats_select(floats_less(along, across), (float)(PI / 2) - angle, angle);
    return floats_flip(floats_select(floats_less(x, floats_of(0)), (float)PI - angle, angle), y);
}

// Stores the first `count` lanes.
INLINE void spots_at(const Tile *tile, Vectors p, Spot *spots, int count) {
    Floats level = floats_sqrt(p.x * p.x + p.z * p.z), distance = vectors_length(p);
    Floats x = angle_of(p.x, p.z) * tile->lens.scale + middle_of(tile->width);
    Floats y = angle_of(p.y, level) * tile->lens.scale + tile->lens.centre_y;
    for (int i = 0; i < count && i < LANES; i++)
        spots[i] = (Spot){{floats_lane(&p.x, i), floats_lane(&p.y, i), floats_lane(&p.z, i)},
                          floats_lane(&x, i),
                          floats_lane(&y, i),
                          floats_lane(&distance, i)};
}

static void draw_arc(const Plotter *plotter, const Spot *a, const Spot *b, int32_t id, int halvings) {
    Tile *tile = plotter->tile;
    if (fabsf(a->x - b->x) + fabsf(a->y - b->y) <= STRAIGHT_PIXELS) {
        if (!(fabsf(a->x) < GUARD_BAND && fabsf(a->y) < GUARD_BAND)) return;
        Segment segment = {0};
        for (int i = 0; i < 2; i++) {
            const Spot *end = i ? b : a;
            segment.ends[i] =
                (ScreenPoint){(int32_t)lrintf(end->x * SUBPIXELS), (int32_t)lrintf(end->y * SUBPIXELS),
                              1 / fmaxf(end->distance, tile->lens.near)};
        }
        LinePixel pixels[SEGMENT_MAX_PIXELS];
        int count = KERNEL(segment_pixels)(tile, &segment, pixels);
        for (const LinePixel *p = pixels; p < pixels + count; p++)
            plot_beyond_peel(tile, TILE_PLACE(p->x, p->y), p->nearness, plotter->rank, id);
        return;
    }
    // This point halves the angle between the ends.
    float position[3];
    vec3_to_floats(vec3_lerp(a->position, b->position, a->distance / ((double)a->distance + b->distance)),
                   position);
    Spot middle;
    spots_at(tile, vectors_of(position), &middle, 1);
    double half_angle =
        asin(fmin(vec3_distance(vec3_normalize(a->position), vec3_normalize(b->position)) / 2, 1));
    if (halvings == MAX_HALVINGS || !(middle.distance > tile->lens.near) ||
        !cone_reaches_tile(tile, &middle, half_angle, 2))
        return;
    draw_arc(plotter, a, &middle, id, halvings + 1);
    draw_arc(plotter, &middle, b, id, halvings + 1);
}

static void draw_lines(const Plotter *plotter, const Cluster *cluster, const Spot *spots) {
    int edges = plotter->draw->mesh->kind == PRIMITIVE_TRIANGLES ? 3 : 1;
    for (int index = 0; index < cluster->primitive_count; index++)
        for (int edge = 0; edge < edges; edge++) {
            uint32_t primitive = cluster->words[index];
            if (primitive_hidden_edges(primitive) >> edge & 1) continue;
            int a = primitive_corner(primitive, edge), b = primitive_corner(primitive, (edge + 1) % 3);
            draw_arc(plotter, &spots[int_min(a, b)], &spots[int_max(a, b)], plotter->first_id | index, 0);
        }
}

// As in the other projections, points are squares that ignore where the pixels are sampled.
static void draw_points(const Plotter *plotter, const Cluster *cluster, const Spot *spots) {
    Tile *tile = plotter->tile;
    const Draw *draw = plotter->draw;
    for (int i = 0; i < cluster->vertex_count; i++) {
        if (!(spots[i].distance >= tile->lens.near && spots[i].distance < INFINITY)) continue;
        float nearness = 1 / spots[i].distance, width = draw->point_size;
        if (draw->spacing_scale > 0)
            width = (float)clamp(cluster->spacing * draw->spacing_scale * nearness, 1, draw->point_size);
        float size = rintf(width);
        float left = ceilf(spots[i].x + tile->sample_x - size / 2),
              top = ceilf(spots[i].y + tile->sample_y - size / 2);
        int right = (int)clamp(left + size, 0, tile->width), bottom = (int)clamp(top + size, 0, tile->height);
        for (int y = (int)clamp(top, 0, bottom); y < bottom; y++)
            for (int x = (int)clamp(left, 0, right); x < right; x++)
                plot_beyond_peel(tile, TILE_PLACE(x, y), nearness, plotter->rank, plotter->first_id | i);
    }
}

void KERNEL(ray_angular_strokes)(Tile *tile, uint32_t rank, const Cluster *cluster) {
    double azimuth = ((double)middle_of(tile->width) - tile->lens.centre_x) / tile->lens.scale;
    float cosine = (float)cos(azimuth), sine = (float)sin(azimuth);
    const float turn[3][3] = {
        {cosine, 0, -sine}, {0, 1, 0}, {sine, 0, cosine}}; // from view space to tile space
    Plotter plotter = {tile, draw_list_at(tile->frame->draws, rank), rank,
                       tile_add_slot(tile, rank, cluster)};
    Spot spots[CLUSTER_MAX_POINTS];
    for (int first = 0; first < cluster->vertex_count; first += LANES)
        spots_at(tile, vectors_transform(turn, vertices_in_view(plotter.draw, cluster, first)), spots + first,
                 LANES);
    if (plotter.draw->drawn_as == PRIMITIVE_LINES)
        draw_lines(&plotter, cluster, spots);
    else
        draw_points(&plotter, cluster, spots);
}
