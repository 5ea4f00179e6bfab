// y = 30 + 4 sin(5 degrees * (x - z + ticks)). Since x - z is the same along each diagonal of the grid, a
// pose works out one cross-section, and every row is a copy of it that starts one place further on.
#include "scene/wave.h"

#include "base/memory.h"
#include "scene/ramp.h"

#include <string.h>

#define EXTENT 98.0
#define MEAN_HEIGHT 30.0
#define AMPLITUDE 4.0
#define DEGREES_PER_UNIT 5.0

enum { MAX_DIAGONALS = 2 * WAVE_MAX_POINTS - 1, VERTICES_PER_TASK = 1 << 15 };

typedef struct {
    size_t points;
    Ramp ramp;
    float heights[MAX_DIAGONALS], normals[MAX_DIAGONALS][3];
    Pixel colours[MAX_DIAGONALS];
    Mesh *mesh; // only while a job runs: merging scenes moves it
} Wave;

static double grid_coordinate(const Wave *wave, size_t steps) {
    return EXTENT * (double)steps / (double)(wave->points - 1);
}

static void run_rows(Wave *wave, Mesh *mesh, Pool *pool, PoolRangeTask *task) {
    wave->mesh = mesh;
    pool_run_ranges(pool, wave->points, VERTICES_PER_TASK / wave->points, task, wave);
    wave->mesh = NULL;
}

static void pose_rows(void *context, size_t begin, size_t end, int worker) {
    (void)worker;
    const Wave *wave = context;
    for (size_t row = begin; row < end; row++) {
        size_t first = row * wave->points;
        float *y = wave->mesh->positions + 3 * first + 1;
        for (size_t column = 0; column < wave->points; column++) y[3 * column] = wave->heights[row + column];
        memcpy(wave->mesh->normals + 3 * first, wave->normals + row, wave->points * sizeof *wave->normals);
        memcpy(wave->mesh->colours + first, wave->colours + row, wave->points * sizeof *wave->colours);
    }
}

static void pose(void *state, PoseTarget target, size_t clip, double seconds) {
    (void)clip;
    Wave *wave = state;
    Bounds bounds = {{0, INFINITY, -EXTENT}, {EXTENT, -INFINITY, 0}};
    for (size_t i = 0; i < 2 * wave->points - 1; i++) {
        double phase = radians(DEGREES_PER_UNIT * (grid_coordinate(wave, i) + TICKS_PER_SECOND * seconds));
        double slope = AMPLITUDE * radians(DEGREES_PER_UNIT) * cos(phase);
        wave->heights[i] = (float)(MEAN_HEIGHT + AMPLITUDE * sin(phase));
        vec3_to_floats(vec3_normalize((Vec3){-slope, 1, slope}), wave->normals[i]);
        wave->colours[i] = ramp_colour(&wave->ramp, wave->heights[i]);
        bounds = bounds_include(bounds, (Vec3){0, wave->heights[i], 0});
    }
    run_rows(wave, target.meshes, target.pool, pose_rows);
    target.meshes->bounds = bounds;
    target.meshes->revision++;
}

// Each cell is cut along the diagonal that stays level, and that edge is hidden.
static void lay_out_rows(void *context, size_t begin, size_t end, int worker) {
    (void)worker;
    const Wave *wave = context;
    Mesh *mesh = wave->mesh;
    uint32_t points = (uint32_t)wave->points;
    for (size_t row = begin; row < end; row++) {
        for (size_t column = 0; column < points; column++) {
            uint32_t here = (uint32_t)(row * points + column), beyond = here + points;
            Vec3 position = {grid_coordinate(wave, column), MEAN_HEIGHT, -grid_coordinate(wave, row)};
            vec3_to_floats(position, mesh->positions + 3 * (size_t)here);
            if (row + 1 == points || column + 1 == points) continue;
            size_t triangle = 2 * (row * (points - 1) + column);
            const uint32_t corners[6] = {here, here + 1, beyond, beyond + 1, beyond, here + 1};
            memcpy(mesh->indices + 3 * triangle, corners, sizeof corners);
            mesh->hidden_edges[triangle] = mesh->hidden_edges[triangle + 1] = 1 << 1;
        }
    }
}

static bool add_grid(Scene *scene, Wave *wave, Pool *pool, Error *error) {
    size_t vertices = wave->points * wave->points, triangles = 2 * (wave->points - 1) * (wave->points - 1);
    Mesh mesh = {.kind = PRIMITIVE_TRIANGLES,
                 .vertex_count = vertices,
                 .primitive_count = triangles,
                 .positions = memory_array(vertices, 3 * sizeof(float)),
                 .normals = memory_array(vertices, 3 * sizeof(float)),
                 .colours = memory_array(vertices, sizeof(Pixel)),
                 .indices = memory_array(triangles, 3 * sizeof(uint32_t)),
                 .hidden_edges = memory_array(triangles, 1),
                 .deforms = true};
    if (!mesh.positions || !mesh.normals || !mesh.colours || !mesh.indices || !mesh.hidden_edges) {
        mesh_release(&mesh);
        return error_out_of_memory(error);
    }
    run_rows(wave, &mesh, pool, lay_out_rows);
    pose(wave, (PoseTarget){.meshes = &mesh, .pool = pool}, 0, 0);
    Material material = material_default();
    return scene_add_model(scene, &mesh, &material, (Vec3){0, 0, 0}, pool, error);
}

static void suggest_view(Scene *scene) {
    scene->look.style = STYLE_WIREFRAME;
    scene->look.background = (Colour){1, 1, 1, 1};
    scene->look.wire_colour = (Colour){0, 0, 0, 1};
    // 30 degrees down, with a focal length of 1000 pixels in a picture 800 high.
    scene->camera = (Camera){.position = {50, 80, 50},
                             .focal_point = {50, MEAN_HEIGHT, 50 - 100 * cos(radians(30))},
                             .view_up = {0, 1, 0},
                             .view_angle = 2 * degrees(atan(400.0 / 1000))};
    scene->fly_speed = 60;
}

bool wave_build(Scene *scene, int points, Pool *pool, Error *error) {
    if (points < WAVE_MIN_POINTS || points > WAVE_MAX_POINTS)
        return error_set(error, "the wave has %d to %d points a side, not %d", WAVE_MIN_POINTS,
                         WAVE_MAX_POINTS, points);
    Wave *wave = malloc(sizeof *wave);
    if (!wave) return error_out_of_memory(error);
    wave->points = (size_t)points;
    ramp_init(&wave->ramp, RAMP_SEA, MEAN_HEIGHT - AMPLITUDE, MEAN_HEIGHT + AMPLITUDE);
    suggest_view(scene);
    Animator animator = {.state = wave, .pose = pose, .destroy = free};
    return scene_add_motion(scene, &animator, "wave", 360 / DEGREES_PER_UNIT / TICKS_PER_SECOND, error) &&
           add_grid(scene, wave, pool, error);
}
