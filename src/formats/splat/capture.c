#include "formats/splat/capture.h"

#include "base/memory.h"
#include "base/pool_try.h"

#include <string.h>

enum { PER_TASK = 1 << 14 };

typedef struct {
    float centre[3];
    uint32_t index;
} Site;

typedef struct {
    const Capture *capture;
    Mesh *mesh;
    Site *sites;
    size_t count, run; // of sites: those that are finite, and those that each task now orders
} Job;

void capture_complete_turn(const float others[3], int largest, float turn[4]) {
    for (int i = 0; i < 3; i++) turn[i + (i >= largest)] = others[i];
    turn[largest] =
        sqrtf(fmaxf(1 - others[0] * others[0] - others[1] * others[1] - others[2] * others[2], 0));
}

static bool read_centres(void *context, size_t task, int worker, Error *error) {
    (void)worker, (void)error;
    const Job *job = context;
    for (size_t i = task * PER_TASK; i < job->capture->count && i < (task + 1) * PER_TASK; i++) {
        Gaussian gaussian = {0};
        job->capture->fetch(job->capture->context, i, &gaussian);
        memcpy(job->mesh->positions + 3 * i, gaussian.centre, sizeof gaussian.centre);
        const float *weights = gaussian.harmonics[0];
        job->mesh->colours[i] =
            pixel_from_colour((Colour){0.5F + HARMONIC_ZERO * weights[0], 0.5F + HARMONIC_ZERO * weights[1],
                                       0.5F + HARMONIC_ZERO * weights[2], 1});
    }
    return true;
}

// Hoare's selection along the longest side: no site before `cut` then lies beyond one after it.
static void split(Site *sites, ptrdiff_t count, ptrdiff_t cut) {
    Bounds box = bounds_empty();
    for (ptrdiff_t i = 0; i < count; i += count / 256 + 1)
        box = bounds_include(box, vec3_from_floats(sites[i].centre));
    int axis = vec3_nearest_axis(vec3_sub(box.max, box.min));
    uint32_t chance = (uint32_t)count;
    for (ptrdiff_t low = 0, high = count - 1; low < high;) {
        chance = chance * 1664525 + 1013904223;
        float pivot =
            sites[low + (ptrdiff_t)((uint64_t)chance * (uint64_t)(high - low + 1) >> 32)].centre[axis];
        ptrdiff_t i = low, j = high;
        while (i <= j) {
            while (sites[i].centre[axis] < pivot) i++;
            while (pivot < sites[j].centre[axis]) j--;
            if (i > j) break;
            Site moved = sites[i];
            sites[i++] = sites[j];
            sites[j--] = moved;
        }
        if (j < cut) low = i;
        if (cut < i) high = j;
    }
}

// Halves each run of `run` sites, a power of two, and then the halves, down to runs of `least`.
static void halve(Site *sites, size_t count, size_t run, size_t least) {
    for (; run > least; run /= 2)
        for (size_t first = 0; first + run / 2 < count; first += run)
            split(sites + first, (ptrdiff_t)(count - first < run ? count - first : run), (ptrdiff_t)run / 2);
}

static bool order_run(void *context, size_t task, int worker, Error *error) {
    (void)worker, (void)error;
    const Job *job = context;
    size_t first = task * job->run, rest = job->count - first;
    halve(job->sites + first, rest < job->run ? rest : job->run, job->run,
          job->run > PER_TASK ? job->run / 2 : SPLAT_FAN);
    return true;
}

static bool pack_block(void *context, size_t block, int worker, Error *error) {
    (void)worker, (void)error;
    const Job *job = context;
    Gaussian gaussians[SPLAT_BLOCK] = {0};
    int count = 0;
    for (size_t i = block * SPLAT_BLOCK; i < job->count && count < SPLAT_BLOCK; i++)
        job->capture->fetch(job->capture->context, job->sites[i].index, &gaussians[count++]);
    splats_pack_block(job->mesh->splats, 0, block, gaussians, count);
    return true;
}

static bool pack_all(Job *job, const LoadDef *def, Error *error) {
    for (size_t i = 0; i < job->capture->count; i++) {
        const float *p = job->mesh->positions + 3 * i;
        if (isfinite(p[0] + p[1] + p[2])) job->sites[job->count++] = (Site){{p[0], p[1], p[2]}, (uint32_t)i};
    }
    for (job->run = SPLAT_MAX_COUNT; job->run >= PER_TASK; job->run /= 2)
        if (!pool_try(def->pool, (job->count + job->run - 1) / job->run, order_run, job, def->progress,
                      error))
            return false;
    Splats *splats = job->mesh->splats;
    if (!splats_allocate_level(splats, job->count)) return error_out_of_memory(error);
    splats->level_count = 1;
    return pool_try(def->pool, splats->levels[0].block_count, pack_block, job, def->progress, error);
}

bool capture_to_mesh(const Capture *capture, const LoadDef *def, Mesh *mesh, Error *error) {
    size_t count = capture->count;
    *mesh = (Mesh){.kind = PRIMITIVE_POINTS, .vertex_count = count, .primitive_count = count};
    if (count > SPLAT_MAX_COUNT) return error_set(error, "more than %zu splats", SPLAT_MAX_COUNT);
    mesh->positions = memory_array(count, sizeof(float[3]));
    mesh->colours = memory_array(count, sizeof(Pixel));
    mesh->splats = splats_create(capture->degree);
    Job job = {capture, mesh, .sites = memory_array(count, sizeof(Site))};
    bool ok = mesh->positions && mesh->colours && mesh->splats && job.sites
                  ? pool_try(def->pool, (count + PER_TASK - 1) / PER_TASK, read_centres, &job, def->progress,
                             error) &&
                        pack_all(&job, def, error)
                  : error_out_of_memory(error);
    free(job.sites);
    return ok;
}

bool capture_add(const Capture *capture, const InputFile *input, Scene *scene, Error *error) {
    Mesh mesh;
    Material material = material_default();
    scene->up = (Vec3){0, -1, 0};
    bool ok = capture_to_mesh(capture, input->def, &mesh, error) &&
              scene_add_model(scene, &mesh, &material, (Vec3){0, 0, 0}, input->def->pool, error);
    mesh_release(&mesh);
    return ok;
}
