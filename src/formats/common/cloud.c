#include "formats/common/cloud.h"

#include "base/memory.h"
#include "scene/ramp.h"

enum { SAMPLE_COUNT = 4096, POINTS_PER_TASK = 1 << 16 };

// One number for each point: values[index * stride] * sign.
typedef struct {
    const float *values;
    size_t stride;
    float sign;
} Quantity;

typedef struct {
    double low, high;
} Range;

typedef struct {
    Quantity quantity;
    Ramp ramp;
    Pixel *colours;
} PaintJob;

static float quantity_at(Quantity quantity, size_t index) {
    return quantity.values[index * quantity.stride] * quantity.sign;
}

static int compare_floats(const void *a, const void *b) {
    float x = *(const float *)a, y = *(const float *)b;
    return (x > y) - (x < y);
}

// Leaves out the lowest and the highest hundredth: one bird or one reflector would take the whole ramp.
static Range typical_range(Quantity quantity, size_t count) {
    float samples[SAMPLE_COUNT];
    size_t taken = 0;
    for (size_t i = 0; i < count; i += count / SAMPLE_COUNT + 1) {
        samples[taken] = quantity_at(quantity, i);
        taken += isfinite(samples[taken]) ? 1 : 0;
    }
    if (taken == 0) return (Range){0, 0};
    qsort(samples, taken, sizeof *samples, compare_floats);
    Range range = {samples[taken / 100], samples[taken - 1 - taken / 100]};
    return range.high > range.low ? range : (Range){samples[0], samples[taken - 1]};
}

static void paint_run(void *context, size_t begin, size_t end, int worker) {
    (void)worker;
    PaintJob *job = context;
    for (size_t i = begin; i < end; i++)
        job->colours[i] = ramp_colour(&job->ramp, quantity_at(job->quantity, i));
}

static bool has_visible_colour(const Mesh *mesh) {
    for (size_t i = 0; mesh->colours && i < mesh->vertex_count; i++)
        if (mesh->colours[i] & 0xFFFFFF) return true;
    return false;
}

static Quantity heights(const Mesh *mesh, Vec3 up) {
    int axis = up.x != 0 ? 0 : up.y != 0 ? 1 : 2;
    return (Quantity){mesh->positions + axis, 3, (float)(up.x + up.y + up.z)};
}

static bool paint(Cloud *cloud, Vec3 up, Pool *pool) {
    Mesh *mesh = &cloud->mesh;
    if (!mesh->colours) mesh->colours = memory_array(mesh->vertex_count, sizeof *mesh->colours);
    if (!mesh->colours) return false;

    PaintJob job = {.quantity = {cloud->intensities, 1, 1}, .colours = mesh->colours};
    RampKind kind = RAMP_GREY;
    Range range = cloud->intensities ? typical_range(job.quantity, mesh->vertex_count) : (Range){0, 0};
    if (range.low == range.high) {
        job.quantity = heights(mesh, up);
        kind = RAMP_SPECTRUM;
        range = typical_range(job.quantity, mesh->vertex_count);
    }
    ramp_init(&job.ramp, kind, range.low, range.high);
    pool_run_ranges(pool, mesh->vertex_count, POINTS_PER_TASK, paint_run, &job);
    return true;
}

bool cloud_add(Scene *scene, Cloud *cloud, Pool *pool, Error *error) {
    Mesh *mesh = &cloud->mesh;
    mesh->kind = PRIMITIVE_POINTS;
    mesh->primitive_count = mesh->vertex_count;
    Material material = material_default();
    bool coloured = mesh->vertex_count == 0 || has_visible_colour(mesh) || paint(cloud, scene->up, pool);
    bool added = coloured ? scene_add_model(scene, mesh, &material, cloud->origin, pool, error)
                          : error_out_of_memory(error);
    cloud_release(cloud);
    return added;
}

void cloud_release(Cloud *cloud) {
    mesh_release(&cloud->mesh);
    free(cloud->intensities);
    cloud->intensities = NULL;
}
