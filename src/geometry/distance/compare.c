#include "geometry/distance/compare.h"

#include "base/memory.h"
#include "base/pool_try.h"

#include <stdio.h>

enum { VERTICES_PER_TASK = 4096, DIGIT_BITS = 16 };

typedef struct {
    const NearestTree *tree;
    const Mesh *mesh;
    Affine to_scene;
    float *distances;
    Progress *progress;
} Job;

static bool measure_run(void *context, size_t index, int worker, Error *error) {
    (void)worker, (void)error;
    const Job *job = context;
    size_t hint = 0, first = index * VERTICES_PER_TASK, i = first;
    for (; i < job->mesh->vertex_count && i < first + VERTICES_PER_TASK; i++)
        job->distances[i] = (float)nearest_tree_distance(
            job->tree, affine_point(&job->to_scene, vec3_from_floats(job->mesh->positions + 3 * i)), &hint);
    progress_advance(job->progress, i - first);
    return true;
}

static bool add_field(Mesh *mesh, Job job, Pool *pool, Error *error) {
    Field field = field_named(DISTANCE_FIELD, FIELD_ON_POINTS, SCALAR_FLOAT32, 1);
    if (!field_allocate(&field, mesh->vertex_count)) return error_out_of_memory(error);
    job.distances = field.values;
    if (!pool_try(pool, (mesh->vertex_count + VERTICES_PER_TASK - 1) / VERTICES_PER_TASK, measure_run, &job,
                  job.progress, error)) {
        field_release(&field);
        return false;
    }
    field_measure(&field, mesh->vertex_count, pool);
    return mesh_add_field(mesh, &field) || error_out_of_memory(error);
}

bool compare_add_distances(Scene *scene, const NearestTree *tree, Pool *pool, Progress *progress,
                           Error *error) {
    uint32_t *uses = memory_zeroed(scene->mesh_count, sizeof *uses);
    if (!uses) return error_out_of_memory(error);
    uint64_t total = 0;
    for (Mesh *mesh = scene->meshes; mesh < scene->meshes + scene->mesh_count; mesh++) {
        total += mesh->vertex_count;
        for (size_t i = 0; i < mesh->field_count; i++)
            if (fields_find(&mesh->fields[i], 1, DISTANCE_FIELD, FIELD_ON_POINTS))
                snprintf(mesh->fields[i].name, FIELD_NAME_SIZE, DISTANCE_FIELD "_in_file");
    }
    for (size_t i = 0; i < scene->instance_count; i++) uses[scene->instances[i].mesh]++;
    progress_begin(progress, "comparing", total);
    bool ok = true;
    for (const Instance *instance = scene->instances;
         ok && instance < scene->instances + scene->instance_count; instance++) {
        Mesh *mesh = &scene->meshes[instance->mesh];
        if (uses[instance->mesh] > 1 || mesh->deforms)
            scene_warn(scene, "meshes that deform or are placed several times are not compared");
        else
            ok = add_field(mesh,
                           (Job){tree, mesh, mesh_true_transform(mesh, &instance->transform), NULL, progress},
                           pool, error);
    }
    free(uses);
    return ok;
}

static const float *distances_of(const Mesh *mesh) {
    const Field *field = mesh_find_field(mesh, DISTANCE_FIELD, FIELD_ON_POINTS);
    return field ? field->values : NULL;
}

// An integer that orders as the float does, and back.
static uint32_t sort_key(float value) {
    uint32_t bits = SCALAR_AT(uint32_t, &value);
    return bits >> 31 ? ~bits : bits | 1U << 31;
}

static float from_sort_key(uint32_t key) {
    uint32_t bits = key >> 31 ? key & ~(1U << 31) : ~key;
    return SCALAR_AT(float, &bits);
}

// Radix selection: one pass finds the upper half of the key, and another the lower. Nothing is copied.
static double percentile(const Scene *scene, int percent, bool absolute, uint64_t *tallies) {
    uint64_t rank = (scene->comparison.count * (uint64_t)percent + 99) / 100 - 1;
    uint32_t found = 0;
    for (int shift = DIGIT_BITS; shift >= 0; shift -= DIGIT_BITS) {
        memset(tallies, 0, sizeof *tallies << DIGIT_BITS);
        for (const Mesh *mesh = scene->meshes; mesh < scene->meshes + scene->mesh_count; mesh++) {
            const float *distances = distances_of(mesh);
            for (size_t i = 0; distances && i < mesh->vertex_count; i++) {
                uint32_t key = sort_key(absolute ? fabsf(distances[i]) : distances[i]);
                if (isfinite(distances[i]) && (shift || key >> DIGIT_BITS == found >> DIGIT_BITS))
                    tallies[(uint16_t)(key >> shift)]++;
            }
        }
        uint32_t digit = 0;
        for (; rank >= tallies[digit]; digit++) rank -= tallies[digit];
        found |= digit << shift;
    }
    return from_sort_key(found);
}

bool compare_summarise(Scene *scene, bool is_signed, Error *error) {
    Comparison *all = &scene->comparison;
    *all = (Comparison){.is_signed = is_signed, .min = INFINITY, .max = -INFINITY};
    for (const Mesh *mesh = scene->meshes; mesh < scene->meshes + scene->mesh_count; mesh++) {
        const float *distances = distances_of(mesh);
        for (size_t i = 0; distances && i < mesh->vertex_count; i++) {
            double distance = distances[i];
            if (!isfinite(distance)) continue;
            all->count++;
            all->mean += distance;
            all->rms += distance * distance;
            all->min = distance < all->min ? distance : all->min;
            all->max = distance > all->max ? distance : all->max;
        }
    }
    if (all->count == 0) return error_set(error, "no vertex could be compared");
    all->mean /= (double)all->count;
    all->rms = sqrt(all->rms / (double)all->count);
    uint64_t *tallies = memory_array(1 << DIGIT_BITS, sizeof *tallies);
    if (!tallies) return error_out_of_memory(error);
    all->p5 = percentile(scene, 5, false, tallies);
    all->p50 = percentile(scene, 50, false, tallies);
    all->p95 = percentile(scene, 95, false, tallies);
    all->absolute_p95 = percentile(scene, 95, true, tallies);
    free(tallies);
    return true;
}
