#include "render/stage.h"

#include "base/memory.h"
#include "geometry/clusters/build.h"
#include "geometry/clusters/detail.h"
#include "render/ray/ray_scene.h"

// A mesh of at least this many primitives gets the whole pool to itself. Smaller ones get one worker each.
enum { LARGE_MESH = 1 << 15 };

// Work on each of a stage's meshes. `pool` is NULL when several meshes are in hand at once.
typedef struct MeshJob {
    Stage *stage;
    bool (*work)(const struct MeshJob *job, size_t mesh, Pool *pool, Error *error);
    Progress *progress;
    const StageDef *def; // for building
    atomic_bool failed;
    Error *error; // belongs to whoever sets `failed`
} MeshJob;

static void work_on_mesh(MeshJob *job, size_t mesh, Pool *pool) {
    Error error;
    if (!job->failed && !job->work(job, mesh, pool, &error) && !atomic_exchange(&job->failed, true))
        *job->error = error;
}

static void work_if_small(void *context, size_t mesh, int worker) {
    (void)worker;
    MeshJob *job = context;
    if (job->stage->scene->meshes[mesh].primitive_count < LARGE_MESH) work_on_mesh(job, mesh, NULL);
}

static bool work_on_meshes(MeshJob *job, Pool *pool) {
    const Scene *scene = job->stage->scene;
    for (size_t mesh = 0; mesh < scene->mesh_count; mesh++)
        if (scene->meshes[mesh].primitive_count >= LARGE_MESH) work_on_mesh(job, mesh, pool);
    pool_run(pool, scene->mesh_count, work_if_small, job);
    return !job->failed;
}

static uint64_t count_primitives(const Scene *scene) {
    uint64_t count = 0;
    for (size_t mesh = 0; mesh < scene->mesh_count; mesh++) count += scene->meshes[mesh].primitive_count;
    return count;
}

static bool build_clusters(const MeshJob *job, size_t mesh, Pool *pool, Error *error) {
    ClusterBuildDef def = {
        .pool = pool, .progress = job->progress, .release_source = job->def->release_sources};
    return cluster_mesh_build(&job->stage->meshes[mesh], &job->stage->scene->meshes[mesh], &def, error);
}

Stage *stage_create(Scene *scene, const StageDef *def, Error *error) {
    Stage *stage = memory_zeroed(1, sizeof *stage);
    ClusterMesh *meshes = memory_zeroed(scene->mesh_count, sizeof *meshes);
    if (!stage || !meshes) {
        free(stage);
        free(meshes);
        error_out_of_memory(error);
        return NULL;
    }
    stage->scene = scene;
    stage->meshes = meshes;
    stage->bounds = scene_bounds(scene);
    progress_begin(def->progress, "preparing", count_primitives(scene));
    MeshJob job = {
        .stage = stage, .work = build_clusters, .progress = def->progress, .def = def, .error = error};
    if (work_on_meshes(&job, def->pool)) return stage;
    stage_destroy(stage);
    return NULL;
}

void stage_destroy(Stage *stage) {
    if (!stage) return;
    ray_scene_destroy(stage->rays);
    for (size_t mesh = 0; mesh < stage->scene->mesh_count; mesh++) cluster_mesh_release(&stage->meshes[mesh]);
    free(stage->meshes);
    free(stage);
}

static bool has_deformed(const Stage *stage, size_t mesh) {
    return stage->scene->meshes[mesh].deforms &&
           stage->scene->meshes[mesh].revision != stage->meshes[mesh].revision;
}

static bool refit(const MeshJob *job, size_t mesh, Pool *pool, Error *error) {
    (void)error;
    if (has_deformed(job->stage, mesh))
        cluster_mesh_refit(&job->stage->meshes[mesh], &job->stage->scene->meshes[mesh], pool);
    return true;
}

void stage_refit(Stage *stage, Pool *pool) {
    bool any = false;
    for (size_t mesh = 0; stage->scene->animator_count > 0 && !any && mesh < stage->scene->mesh_count; mesh++)
        any = has_deformed(stage, mesh);
    Error unused;
    if (any) work_on_meshes(&(MeshJob){.stage = stage, .work = refit, .error = &unused}, pool);
}

static bool build_detail(const MeshJob *job, size_t mesh, Pool *pool, Error *error) {
    ClusterMesh *clusters = &job->stage->meshes[mesh];
    return clusters->detail || cluster_detail_build(clusters, pool, job->progress, error);
}

bool stage_build_detail(Stage *stage, Pool *pool, Progress *progress, Error *error) {
    uint64_t clusters = 0;
    for (size_t mesh = 0; mesh < stage->scene->mesh_count; mesh++)
        clusters += stage->meshes[mesh].full.cluster_count;
    progress_begin(progress, "simplifying", clusters);
    bool built = work_on_meshes(
        &(MeshJob){.stage = stage, .work = build_detail, .progress = progress, .error = error}, pool);
    memory_trim();
    return built;
}

bool stage_build_rays(Stage *stage, Pool *pool, Progress *progress, Error *error) {
    if (stage->rays) return true;
    RayScene *rays = ray_scene_create(stage, pool, progress, error), *none = NULL;
    if (rays && !atomic_compare_exchange_strong(&stage->rays, &none, rays)) ray_scene_destroy(rays);
    return rays != NULL;
}
