#include "scene/solid.h"

const char *const solid_names[SOLID_COUNT] = {"cube",     "pyramid", "hexagonal-prism", "square",
                                              "cylinder", "cone",    "sphere"};

// Facing +x, -x, +y, -y, +z and -z, as corners for bounds_corner().
static const int cube_faces[6][4] = {{1, 3, 7, 5}, {0, 4, 6, 2}, {2, 6, 7, 3},
                                     {0, 1, 5, 4}, {4, 5, 7, 6}, {0, 2, 3, 1}};
enum { CUBE_TOP = 4, CUBE_BOTTOM = 5 };

static size_t side_count(Solid solid) {
    return solid.kind == SOLID_PYRAMID ? 4 : solid.kind == SOLID_PRISM ? 6 : solid.segments;
}

static size_t ring_count(Solid sphere) { return (sphere.segments + 1) / 2; }

size_t solid_facet_count(Solid solid) {
    switch (solid.kind) {
    case SOLID_CUBE:
        return 6;
    case SOLID_SQUARE:
        return 1;
    case SOLID_SPHERE:
        return solid.segments * ring_count(solid);
    case SOLID_PYRAMID:
    case SOLID_CONE:
        return side_count(solid) + 1;
    default:
        return side_count(solid) + 2;
    }
}

size_t solid_corner_count(Solid solid) {
    switch (solid.kind) {
    case SOLID_CUBE:
    case SOLID_SQUARE:
        return 4 * solid_facet_count(solid);
    case SOLID_SPHERE:
        return 4 * solid_facet_count(solid) - 2 * solid.segments;
    case SOLID_PYRAMID:
    case SOLID_CONE:
        return 4 * side_count(solid);
    default:
        return 6 * side_count(solid);
    }
}

static void add_corner(Facet *facet, Vec3 position, Vec3 normal) {
    facet->positions[facet->count] = position;
    facet->normals[facet->count++] = normal;
}

static void cube_face(size_t face, double half_height, Facet *facet) {
    Bounds box = {{-0.5, -0.5, -half_height}, {0.5, 0.5, half_height}};
    for (int i = 0; i < 4; i++) facet->positions[facet->count++] = bounds_corner(box, cube_faces[face][i]);
}

// The unit vector that lies `step` sides round from +x.
static Vec3 outward(Solid solid, double step) {
    double sides = (double)side_count(solid), angle = 2 * PI * fmod(step, sides) / sides;
    return (Vec3){cos(angle), sin(angle), 0};
}

static Vec3 rim(Solid solid, size_t step, double z) {
    Vec3 direction = outward(solid, (double)step);
    return (Vec3){direction.x / 2, direction.y / 2, z};
}

static void cap(Solid solid, bool top, Facet *facet) {
    for (size_t i = 0, sides = side_count(solid); i < sides; i++)
        facet->positions[facet->count++] = top ? rim(solid, i, 0.5) : rim(solid, sides - i, -0.5);
}

static void pyramid_side(size_t side, Facet *facet) {
    static const Vec3 base[4] = {{0.5, -0.5, -0.5}, {0.5, 0.5, -0.5}, {-0.5, 0.5, -0.5}, {-0.5, -0.5, -0.5}};
    facet->positions[facet->count++] = base[side];
    facet->positions[facet->count++] = base[(side + 1) % 4];
    facet->positions[facet->count++] = (Vec3){0, 0, 0.5};
}

static void column_side(Solid solid, size_t side, Facet *facet) {
    Vec3 left = outward(solid, (double)side), right = outward(solid, (double)side + 1);
    add_corner(facet, rim(solid, side, -0.5), left);
    add_corner(facet, rim(solid, side + 1, -0.5), right);
    add_corner(facet, rim(solid, side + 1, 0.5), right);
    add_corner(facet, rim(solid, side, 0.5), left);
}

static void cone_side(Solid solid, size_t side, Facet *facet) {
    Vec3 tilt = {0, 0, 0.5}; // the radius over the height
    add_corner(facet, rim(solid, side, -0.5), vec3_add(outward(solid, (double)side), tilt));
    add_corner(facet, rim(solid, side + 1, -0.5), vec3_add(outward(solid, (double)side + 1), tilt));
    add_corner(facet, (Vec3){0, 0, 0.5}, vec3_add(outward(solid, (double)side + 0.5), tilt));
}

// `level` counts rings down from the top.
static void add_sphere_corner(Solid solid, size_t level, size_t step, Facet *facet) {
    double angle = PI * (double)level / (double)ring_count(solid);
    Vec3 normal = {0, 0, cos(angle)};
    if (level > 0 && level < ring_count(solid))
        normal = vec3_add_scaled(normal, outward(solid, (double)step), sin(angle));
    add_corner(facet, vec3_scale(normal, 0.5), normal);
}

static void sphere_patch(Solid solid, size_t index, Facet *facet) {
    size_t ring = index / solid.segments, side = index % solid.segments;
    add_sphere_corner(solid, ring, side, facet);
    add_sphere_corner(solid, ring + 1, side, facet);
    if (ring + 1 < ring_count(solid)) add_sphere_corner(solid, ring + 1, side + 1, facet);
    if (ring > 0) add_sphere_corner(solid, ring, side + 1, facet);
}

void solid_facet(Solid solid, size_t index, Facet *facet) {
    bool is_side = solid.kind == SOLID_SPHERE || index < side_count(solid);
    facet->count = 0;
    facet->curved = is_side && solid_is_round(solid.kind);
    switch (solid.kind) {
    case SOLID_CUBE:
        cube_face(index, 0.5, facet);
        break;
    case SOLID_SQUARE:
        cube_face(CUBE_TOP, 0, facet);
        break;
    case SOLID_SPHERE:
        sphere_patch(solid, index, facet);
        break;
    case SOLID_PYRAMID:
        is_side ? pyramid_side(index, facet) : cube_face(CUBE_BOTTOM, 0.5, facet);
        break;
    case SOLID_CONE:
        is_side ? cone_side(solid, index, facet) : cap(solid, false, facet);
        break;
    default:
        is_side ? column_side(solid, index, facet) : cap(solid, index == side_count(solid), facet);
    }
}
