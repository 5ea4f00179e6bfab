// A fan covers a convex polygon, but spills out of most concave ones.
#include "formats/common/polygon_mesh.h"

#include "base/memory.h"
#include "scene/polygon.h"

enum { TRIANGLES_PER_TASK = 1 << 15 };

typedef struct {
    const float *positions;
    const PrimitiveList *triangles;
    size_t *cuts; // the first triangle of each task, and then the end
} MendJob;

static size_t next_polygon(const PrimitiveList *triangles, size_t triangle, size_t end) {
    while (triangle < end && triangles->hidden_edges[triangle] & 1) triangle++;
    return triangle;
}

static Vec3 facing(const float *positions, const uint32_t *corners) {
    Vec3 a = vec3_from_floats(positions + 3 * (size_t)corners[0]);
    return vec3_cross(vec3_sub(vec3_from_floats(positions + 3 * (size_t)corners[1]), a),
                      vec3_sub(vec3_from_floats(positions + 3 * (size_t)corners[2]), a));
}

static bool fan_folds_over(const float *positions, const uint32_t *fan, size_t count) {
    Vec3 first = facing(positions, fan);
    for (size_t i = 1; i < count; i++)
        if (vec3_dot(first, facing(positions, fan + 3 * i)) <= 0) return true;
    return false;
}

static void fan_to_outline(const uint32_t *fan, size_t count, uint32_t *outline) {
    outline[0] = fan[0];
    outline[1] = fan[1];
    for (size_t i = 0; i < count; i++) outline[i + 2] = fan[3 * i + 2];
}

// `scratch` has room for the outline and the triangles.
static bool mend_fan(const MendJob *job, size_t first, size_t count, uint32_t *scratch) {
    uint32_t *outline = scratch, *places = scratch + count + 2;
    fan_to_outline(job->triangles->corners[CORNER_POSITION] + 3 * first, count, outline);
    if (!polygon_triangulate(job->positions, outline, count + 2, places,
                             job->triangles->hidden_edges + first))
        return false;
    for (int attribute = 0; attribute < CORNER_ATTRIBUTES; attribute++) {
        if (!job->triangles->corners[attribute]) continue;
        uint32_t *corners = job->triangles->corners[attribute] + 3 * first;
        fan_to_outline(corners, count, outline);
        for (size_t i = 0; i < 3 * count; i++) corners[i] = outline[places[i]];
    }
    return true;
}

static bool mend_task(void *context, size_t index, int worker, Error *error) {
    (void)worker;
    const MendJob *job = context;
    const uint32_t *vertices = job->triangles->corners[CORNER_POSITION];
    uint32_t *scratch = NULL;
    size_t capacity = 0, end = job->cuts[index + 1];
    bool ok = true;
    for (size_t first = job->cuts[index], count; ok && first < end; first += count) {
        count = next_polygon(job->triangles, first + 1, end) - first;
        if (count > 1 && fan_folds_over(job->positions, vertices + 3 * first, count))
            ok = memory_reserve(&scratch, &capacity, 4 * count + 2, sizeof *scratch) &&
                 mend_fan(job, first, count, scratch);
    }
    free(scratch);
    return ok || error_out_of_memory(error);
}

bool polygon_mesh_mend_fans(PolygonMesh *polygons, const InputFile *input, Error *error) {
    const PrimitiveList *triangles = &polygons->primitives[PRIMITIVE_TRIANGLES];
    if (!triangles->hidden_edges) return true;
    size_t count = triangles->count / TRIANGLES_PER_TASK + 1;
    MendJob job = {polygons->positions, triangles, memory_array(count + 1, sizeof(size_t))};
    if (!job.cuts) return error_out_of_memory(error);
    for (size_t i = 0; i < count; i++)
        job.cuts[i] = next_polygon(triangles, i * TRIANGLES_PER_TASK, triangles->count);
    job.cuts[count] = triangles->count;
    bool ok = input_run_tasks(input, count, mend_task, &job, error);
    free(job.cuts);
    return ok;
}
