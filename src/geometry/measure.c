#include "geometry/measure.h"

#include "base/memory.h"
#include "geometry/pages/paged_walk.h"
#include "scene/mesh_bounds.h"

enum { MAX_RUNS = 256, SMALLEST_RUN = 1 << 15 };

// Sums over a mesh after the linear part of an instance's transform.
typedef struct {
    uint64_t finite_count; // of primitives
    double area;
    Vec3 area_vector; // zero for a closed surface
    double volume;    // of the cones from `apex` to the triangles
} Sums;

typedef struct {
    bool known;
    Affine linear;
    Vec3 apex;
    Sums sums;
    Bounds bounds;
} Shape;

typedef struct {
    const Mesh *mesh;
    const Shape *shape;
    size_t grain;
    Sums of_run[MAX_RUNS];
} SumJob;

static Vec3 corner_at(const Mesh *mesh, size_t primitive, int corner) {
    return vec3_from_floats(mesh->positions + 3 * (size_t)mesh_corner(mesh, primitive, corner));
}

static void sum_points(void *context, size_t begin, size_t end, int worker) {
    (void)worker;
    SumJob *job = context;
    Sums sums = {0};
    for (size_t i = begin; i < end; i++) sums.finite_count += vec3_is_finite(corner_at(job->mesh, i, 0));
    job->of_run[begin / job->grain] = sums;
}

static void sum_triangles(void *context, size_t begin, size_t end, int worker) {
    (void)worker;
    SumJob *job = context;
    const Affine *linear = &job->shape->linear;
    double half = affine_determinant(linear) < 0 ? -0.5 : 0.5; // a mirrored solid is not inside out
    Sums sums = {0};
    for (size_t i = begin; i < end; i++) {
        Vec3 a = affine_direction(linear, corner_at(job->mesh, i, 0));
        Vec3 b = affine_direction(linear, corner_at(job->mesh, i, 1));
        Vec3 c = affine_direction(linear, corner_at(job->mesh, i, 2));
        Vec3 area_vector = vec3_scale(vec3_cross(vec3_sub(b, a), vec3_sub(c, a)), half);
        double area = vec3_length(area_vector);
        if (!isfinite(area)) continue;
        sums.area += area;
        sums.area_vector = vec3_add(sums.area_vector, area_vector);
        sums.volume += vec3_dot(vec3_sub(a, job->shape->apex), area_vector) / 3;
    }
    job->of_run[begin / job->grain] = sums;
}

static bool keeps_axes(const Affine *a) {
    for (int row = 0; row < 3; row++)
        if ((a->m[row][0] != 0) + (a->m[row][1] != 0) + (a->m[row][2] != 0) > 1) return false;
    return true;
}

static Shape measure_shape(const Mesh *mesh, const Affine *linear, Pool *pool) {
    Shape shape = {.known = true, .linear = *linear};
    // The mesh's own box may be more precise than its vertices.
    shape.bounds = keeps_axes(linear) && !mesh->deforms ? bounds_transform(mesh->bounds, linear)
                                                        : mesh_measure_bounds(mesh, linear, pool);
    if (mesh->kind == PRIMITIVE_LINES || bounds_is_empty(shape.bounds)) return shape;
    shape.apex = bounds_centre(shape.bounds);
    SumJob job;
    job.mesh = mesh;
    job.shape = &shape;
    job.grain = mesh->primitive_count / MAX_RUNS + SMALLEST_RUN;
    pool_run_ranges(pool, mesh->primitive_count, job.grain,
                    mesh->kind == PRIMITIVE_POINTS ? sum_points : sum_triangles, &job);
    for (size_t run = 0; run * job.grain < mesh->primitive_count; run++) {
        shape.sums.finite_count += job.of_run[run].finite_count;
        shape.sums.area += job.of_run[run].area;
        shape.sums.area_vector = vec3_add(shape.sums.area_vector, job.of_run[run].area_vector);
        shape.sums.volume += job.of_run[run].volume;
    }
    return shape;
}

static bool has_linear_part(const Shape *shape, const Affine *linear) {
    for (int column = 0; shape->known && column < 3; column++)
        if (vec3_distance(affine_column(&shape->linear, column), affine_column(linear, column)) != 0)
            return false;
    return shape->known;
}

Measures measure_scene(const Scene *scene, Pool *pool) {
    Measures measures = {.bounds = bounds_empty()};
    // A solid may be several meshes, so all cones must share their apex.
    Vec3 apex = bounds_centre(scene_true_bounds(scene));
    // Copies that are only moved are measured once, if there is memory to remember them.
    Shape *shapes = memory_zeroed(scene->mesh_count, sizeof *shapes);
    for (size_t i = 0; i < scene->instance_count; i++) {
        const Instance *instance = &scene->instances[i];
        if (!scene_shows(scene, instance)) continue;
        const Mesh *mesh = &scene->meshes[instance->mesh];
        Affine linear = mesh_true_transform(mesh, &instance->transform);
        if (mesh->paged && mesh->kind == PRIMITIVE_POINTS) {
            measures.points += mesh->paged->primitive_count;
            measures.bounds = bounds_union(measures.bounds, bounds_transform(mesh->bounds, &linear));
        }
        if (mesh->paged) continue;
        Vec3 shift = affine_column(&linear, 3);
        linear.m[0][3] = linear.m[1][3] = linear.m[2][3] = 0;
        Shape alone = {0}, *shape = shapes ? &shapes[instance->mesh] : &alone;
        if (!has_linear_part(shape, &linear)) *shape = measure_shape(mesh, &linear, pool);

        if (mesh->kind == PRIMITIVE_TRIANGLES) measures.triangles += mesh->primitive_count;
        if (mesh->kind == PRIMITIVE_LINES) measures.lines += mesh->primitive_count;
        if (bounds_is_empty(shape->bounds)) continue;
        measures.points += shape->sums.finite_count;
        measures.bounds = bounds_union(measures.bounds, (Bounds){vec3_add(shape->bounds.min, shift),
                                                                 vec3_add(shape->bounds.max, shift)});
        measures.area += shape->sums.area;
        measures.volume +=
            shape->sums.volume +
            vec3_dot(vec3_sub(vec3_add(shape->apex, shift), apex), shape->sums.area_vector) / 3;
    }
    free(shapes);
    measures.volume = fabs(measures.volume);
    return measures;
}

typedef struct {
    Measures *measures;
    Affine transform;
    Vec3 apex;
    double volume;
} PageSums;

static void sum_page(void *context, const ClusterMesh *page, Vec3 shift) {
    PageSums *sums = context;
    Measures own = {.bounds = sums->measures->bounds};
    for (const Cluster *cluster = page->full.clusters;
         cluster < page->full.clusters + page->full.cluster_count; cluster++) {
        Vec3 vertices[CLUSTER_MAX_VERTICES];
        for (int i = 0; i < cluster->vertex_count; i++)
            vertices[i] = affine_point(&sums->transform, vec3_add(cluster_vertex(cluster, i), shift));
        for (int i = 0; i < cluster->primitive_count; i++) {
            Vec3 a = vertices[primitive_corner(cluster->words[i], 0)],
                 b = vertices[primitive_corner(cluster->words[i], 1)],
                 c = vertices[primitive_corner(cluster->words[i], 2)],
                 area_vector = vec3_scale(vec3_cross(vec3_sub(b, a), vec3_sub(c, a)), 0.5);
            own.area += vec3_length(area_vector);
            own.volume += vec3_dot(vec3_sub(a, sums->apex), area_vector) / 3;
            own.bounds = bounds_include(bounds_include(bounds_include(own.bounds, a), b), c);
        }
        sums->measures->triangles += cluster->primitive_count;
    }
    sums->measures->bounds = own.bounds;
    sums->measures->area += own.area;
    sums->volume += own.volume;
}

bool measure_add_pages(const Scene *scene, Measures *measures, Progress *progress, Error *error) {
    PageSums sums = {.measures = measures, .apex = bounds_centre(scene_true_bounds(scene))};
    for (const Instance *instance = scene->instances; instance < scene->instances + scene->instance_count;
         instance++) {
        const Mesh *mesh = &scene->meshes[instance->mesh];
        if (!mesh->paged || mesh->kind != PRIMITIVE_TRIANGLES || !scene_shows(scene, instance)) continue;
        sums.transform = mesh_true_transform(mesh, &instance->transform);
        if (!paged_walk(mesh->paged, &(PagedWalk){.visit = sum_page, .context = &sums, .progress = progress},
                        error))
            return false;
    }
    measures->volume += fabs(sums.volume);
    return true;
}
