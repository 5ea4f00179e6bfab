#include "render/tile/ties.h"

// Corners count as lying in a plane if they are this share of their coordinates from it: eight roundings of a
// float, or the last digit of the six that text files usually have.
static const double coplanar_share = 0x1p-20;

// A triangle in view space.
typedef struct {
    Vec3 corners[3];
    Vec3 normal;      // twice as long as the area, on the front side
    double precision; // of its corners
} Facet;

static const Draw *draw_of(const Tile *tile, Primitive primitive) {
    return draw_list_at(tile->frame->draws, primitive.rank);
}

static Facet facet_of(const Tile *tile, Primitive primitive) {
    const Draw *draw = draw_of(tile, primitive);
    const Affine *placed = &tile->frame->snapshot->instances[draw->instance].transform;
    Facet facet = {0};
    for (int i = 0; i < 3; i++) {
        int vertex = primitive_corner(primitive.cluster->words[primitive.index], i);
        float position[3];
        for (int axis = 0; axis < 3; axis++)
            position[axis] = ((const float *)cluster_column(primitive.cluster, axis))[vertex];
        Vec3 arm = affine_direction(placed, vec3_from_floats(position));
        facet.precision = fmax(facet.precision, vec3_dot(arm, arm));
        facet.corners[i] =
            affine_point(&tile->frame->view.from_scene, vec3_add(arm, affine_column(placed, 3)));
    }
    facet.precision = sqrt(facet.precision) * coplanar_share;
    facet.normal = vec3_cross(vec3_sub(facet.corners[1], facet.corners[0]),
                              vec3_sub(facet.corners[2], facet.corners[0]));
    if (draw->mirrored) facet.normal = vec3_scale(facet.normal, -1);
    return facet;
}

// The larger one gives the plane, as it fixes it better.
static bool are_coplanar(const Facet *a, const Facet *b) {
    double a_area = vec3_length(a->normal), b_area = vec3_length(b->normal);
    const Facet *large = a_area >= b_area ? a : b, *small = a_area >= b_area ? b : a;
    double limit = fmax(a->precision, b->precision) * fmax(a_area, b_area);
    for (int i = 0; i < 3; i++)
        if (fabs(vec3_dot(large->normal, vec3_sub(small->corners[i], large->corners[0]))) > limit)
            return false;
    return true;
}

static bool faces_eye(const Tile *tile, const Facet *facet) {
    return (tile->lens.orthographic ? facet->normal.z : vec3_dot(facet->normal, facet->corners[0])) < 0;
}

// Its product with the ray (x, y, 1) is the nearness. With n . p = d for the plane, a ray from the eye meets
// it at 1 / z = n . ray / d, and a parallel one at -z = (n.x x + n.y y - d) / n.z.
static Vec3 nearness_plane(const Tile *tile, const Facet *facet) {
    Vec3 n = facet->normal;
    double d = vec3_dot(n, facet->corners[0]);
    return tile->lens.orthographic ? vec3_scale((Vec3){n.x, n.y, -d}, 1 / n.z) : vec3_scale(n, 1 / d);
}

Vec3 primitive_nearness_plane(const Tile *tile, Primitive primitive) {
    Facet facet = facet_of(tile, primitive);
    return nearness_plane(tile, &facet);
}

static int compare(uint32_t a, uint32_t b) { return (a > b) - (a < b); }

// Positive if `a` comes later in the file. A mesh keeps its order only if its faces can look different.
static int compare_in_file(const Tile *tile, Primitive a, Primitive b) {
    const Draw *draw = draw_of(tile, a);
    if (a.rank != b.rank) return compare(draw->instance, draw_of(tile, b)->instance);
    const ClusterLayout *layout = &draw->mesh->layout;
    if (!layout->has_cell_indices || draw->drawn_as != PRIMITIVE_TRIANGLES) return 0;
    return compare(cluster_field_indices(a.cluster, layout, FIELD_ON_CELLS)[a.index],
                   cluster_field_indices(b.cluster, layout, FIELD_ON_CELLS)[b.index]);
}

static Vec3 lead_between(const Tile *tile, Primitive first, Primitive second) {
    Facet a = facet_of(tile, first), b = facet_of(tile, second);
    if (!are_coplanar(&a, &b)) return vec3_sub(nearness_plane(tile, &a), nearness_plane(tile, &b));
    // Under a section, the back of a part that rests on another must win, or the other would show in its cut.
    int facing = (faces_eye(tile, &a) - faces_eye(tile, &b)) *
                 (tile->peel.at_section && draw_of(tile, first) != draw_of(tile, second) ? -1 : 1);
    int on_top = (draw_of(tile, first)->pass == DRAW_BLENDED) - (draw_of(tile, second)->pass == DRAW_BLENDED);
    return (Vec3){0, 0, facing ? facing : on_top ? on_top : compare_in_file(tile, first, second)};
}

static bool is_same(Primitive a, Primitive b) {
    return a.cluster == b.cluster && a.rank == b.rank && a.index == b.index;
}

static double lead_of_triangles(Tile *tile, int place, Primitive first, Primitive second) {
    Verdict *verdict = &tile->verdicts[(first.rank * 7 + first.index * 3 + second.rank * 13 + second.index) %
                                       VERDICT_CACHE_SIZE];
    if (!is_same(verdict->first, first) || !is_same(verdict->second, second)) {
        Vec3 lead = lead_between(tile, first, second);
        *verdict = (Verdict){first, second, {lead.x, lead.y, lead.z}};
    }
    int plane = place / PLANE_STRIDE, pixel = place % PLANE_STRIDE;
    const Lens *lens = &tile->lens;
    if (tile->frame->view.projection == PROJECTION_ANGULAR) {
        const TileRays *rays = &tile->rays;
        return verdict->lead[0] * rays->angular[0][pixel] + verdict->lead[1] * rays->angular[1][pixel] +
               verdict->lead[2] * rays->angular[2][pixel];
    }
    double x = TILE_PLACE_X(pixel) + (double)sample_offsets[0][plane] / SUBPIXELS - lens->centre_x;
    double y = TILE_PLACE_Y(pixel) + (double)sample_offsets[1][plane] / SUBPIXELS - lens->centre_y;
    return verdict->lead[0] * x + verdict->lead[1] * y + verdict->lead[2] * lens->scale;
}

// Positive if the first is seen, negative if the second is, and otherwise 0.
static double judge(Tile *tile, int place, Primitive first, Primitive second, float nearness, float other) {
    float lead = nearness - other;
    // Peeling must order layers exactly as tile_is_beyond_peel() does, or it would skip some.
    if (tile->frame->peels) return lead;
    bool first_is_face = draw_of(tile, first)->drawn_as == PRIMITIVE_TRIANGLES;
    bool second_is_face = draw_of(tile, second)->drawn_as == PRIMITIVE_TRIANGLES;
    if (!first_is_face || !second_is_face) {
        // A stroke has no plane to consult. One that lies on a face is drawn on it.
        if (fabsf(lead) > tie_margin(fmaxf(nearness, other), 0)) return lead;
        if (first_is_face != second_is_face) return second_is_face ? 1 : -1;
        return first.rank != second.rank ? (double)compare_in_file(tile, first, second) : lead;
    }
    double exact = lead_of_triangles(tile, place, first, second);
    return isnan(exact) ? lead : exact;
}

bool tie_is_won(Tile *tile, int place, Primitive challenger, Primitive holder, float nearness, float held) {
    return judge(tile, place, challenger, holder, nearness, held) > 0;
}

bool tie_is_won_in_tile(Tile *tile, int place, int32_t id, float nearness) {
    int32_t held = tile->ids[place];
    if (held == ID_NOTHING) return nearness > tile->nearness[place]; // a limit, such as a section plane
    double verdict = judge(tile, place, tile_primitive(tile, id), tile_primitive(tile, held), nearness,
                           tile->nearness[place]);
    return verdict > 0 || (verdict == 0 && id < held);
}
