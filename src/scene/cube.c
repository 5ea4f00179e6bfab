#include "scene/cube.h"

#include "base/memory.h"

#define HALF_SIDE 50.0
#define DEGREES_PER_TICK 2.0

enum { CORNER_COUNT = 8, EDGE_COUNT = 12 };

// The rows are the eye's right, up and backward directions on a sphere around the cube, at a longitude and a
// latitude that are both `angle`. Turning the cube by them gives that view to a camera that stands still.
static void pose(void *state, PoseTarget target, size_t clip, double seconds) {
    (void)state;
    (void)clip;
    double angle = radians(DEGREES_PER_TICK * TICKS_PER_SECOND * seconds), s = sin(angle), c = cos(angle);
    target.instances->transform = (Affine){{{-s, c, 0, 0}, {c * s, s * s, c, 0}, {c * c, s * c, -s, 0}}};
}

static bool add_edges(Scene *scene, Error *error) {
    Bounds box = {{-HALF_SIDE, -HALF_SIDE, -HALF_SIDE}, {HALF_SIDE, HALF_SIDE, HALF_SIDE}};
    float positions[CORNER_COUNT][3];
    uint32_t indices[2 * EDGE_COUNT], *next = indices;
    for (uint32_t corner = 0; corner < CORNER_COUNT; corner++) {
        vec3_to_floats(bounds_corner(box, (int)corner), positions[corner]);
        for (uint32_t axis_bit = 1; axis_bit < CORNER_COUNT; axis_bit *= 2) {
            if (corner & axis_bit) continue;
            *next++ = corner;
            *next++ = corner | axis_bit;
        }
    }
    Mesh mesh = {.kind = PRIMITIVE_LINES,
                 .vertex_count = CORNER_COUNT,
                 .primitive_count = EDGE_COUNT,
                 .positions = memory_copy(positions, CORNER_COUNT, sizeof *positions),
                 .indices = memory_copy(indices, COUNT_OF(indices), sizeof *indices)};
    if (!mesh.positions || !mesh.indices) {
        mesh_release(&mesh);
        return error_out_of_memory(error);
    }
    Material material = material_default();
    material.base = colour_from_pixel(0xFF55FFFF);
    material.unpainted = false;
    material.unlit = true;
    return scene_add_model(scene, &mesh, &material, (Vec3){0, 0, 0}, NULL, error);
}

bool cube_build(Scene *scene, Error *error) {
    scene->look.background = (Colour){0, 0, 0, 1};
    // A focal length of 256 pixels in a picture 200 high.
    scene->camera = (Camera){.position = {0, 1, 256},
                             .focal_point = {0, 1, 0},
                             .view_up = {0, 1, 0},
                             .view_angle = 2 * degrees(atan(100.0 / 256))};
    scene->fly_speed = 150;
    Animator animator = {.pose = pose};
    return add_edges(scene, error) &&
           scene_add_motion(scene, &animator, "tumble", 360 / DEGREES_PER_TICK / TICKS_PER_SECOND, error);
}
