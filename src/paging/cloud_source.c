#include "paging/cloud_source.h"
#include "geometry/pages/morton.h"
#include "paging/cloud_block.h"

#include "base/memory.h"
#include <stdlib.h>

// More files than this are read whole, since the root of each octree would be read for any overview.
enum { MOST_OCTREES = 16 };

// Fewer blocks than this may as well lie over each other.
enum { FEWEST_REGIONS = 2 };

static size_t records_in(const CloudStream *stream, PartRange run) {
    const CloudPart *last = &stream->parts[run.first + run.count - 1];
    return last->first + last->count - stream->parts[run.first].first;
}

// Of about equal size, so that no thread is left with a long one.
static bool cut_into_runs(CloudBuild *build, Error *error) {
    const CloudStream *stream = build->stream;
    size_t block_size = build->source->paging->def.block_size,
           wanted = (stream->count + block_size - 1) / block_size;
    size_t each = (stream->count + wanted - 1) / wanted;
    build->runs = memory_array(stream->part_count, sizeof *build->runs);
    if (!build->runs) return error_out_of_memory(error);
    for (size_t i = 0; i < stream->part_count; i++) {
        const CloudPart *part = &stream->parts[i];
        if (part->count > MORTON_MAX_POINTS)
            return error_set(error, "a chunk of %zu points is more than the limit of %d", part->count,
                             MORTON_MAX_POINTS);
        PartRange *last = build->run_count ? &build->runs[build->run_count - 1] : NULL;
        if (last && stream->parts[last->first].first / each == part->first / each &&
            records_in(stream, *last) + part->count <= MORTON_MAX_POINTS)
            last->count++;
        else
            build->runs[build->run_count++] = (PartRange){i, 1};
    }
    return true;
}

// Each block has an origin of its own, so floats lose nothing however far the cloud reaches.
static bool build_run(void *context, size_t index, int worker, Error *error) {
    (void)worker;
    const CloudBuild *build = context;
    Block *block = &build->source->blocks[index];
    CloudGlance glance = build->glance;
    if (build->run_count > 1 && !cloud_stream_glance(build->stream, build->runs[index], &glance, error))
        return false;
    Cloud cloud = {.origin = glance.origin};
    size_t withheld;
    bool ok = cloud_stream_read(build->stream, build->runs[index], &cloud, &withheld, error);
    block->withheld = withheld;
    ok = ok && cloud_block_build(block, build->source, build->stream, &cloud, build->work->progress, error);
    mesh_release(&cloud.mesh);
    progress_advance(build->work->progress, records_in(build->stream, build->runs[index]));
    return ok;
}

// Only an onlooker cares where they lie. A fault is left for the builder to find.
static void locate_runs(const CloudBuild *build, Errand *errands) {
    for (size_t i = 0; i < build->run_count; i++) {
        CloudGlance glance;
        Error ignored;
        bool is_seen = build->work->scene && build->run_count > 1 &&
                       cloud_stream_glance(build->stream, build->runs[i], &glance, &ignored) &&
                       !bounds_is_empty(glance.bounds);
        errands[i].place = is_seen ? bounds_transform(glance.bounds, build->transform) : bounds_empty();
    }
}

static bool build_by_runs(CloudBuild *build, Error *error) {
    Source *source = build->source;
    if (!source_begin(source, build->run_count, error)) return false;
    source->block_count = build->run_count;
    Errands list = {memory_zeroed(build->run_count, sizeof(Errand)), build->run_count,
                    cloud_source_building_bytes(source), build_run, build};
    if (!list.errands) return error_out_of_memory(error);
    locate_runs(build, list.errands);
    bool ok = work_run(build->work, &list, build->pool, error);
    free(list.errands);
    return ok;
}

static bool build_stream(void *context, CloudStream *stream, Error *error) {
    CloudBuild *build = context;
    build->stream = stream;
    bool ok = cloud_stream_open(stream, error) &&
              cloud_stream_survey(stream, (PartRange){0, stream->part_count}, &build->glance, error) &&
              cut_into_runs(build, error);
    bool is_scattered = build->run_count >= FEWEST_REGIONS &&
                        build->glance.scatter > bounds_diagonal(build->glance.bounds) / 2;
    ok = ok && (is_scattered ? cloud_build_by_regions(build, error) : build_by_runs(build, error));
    free(build->runs);
    if (ok) source_commit(build->source);
    return ok;
}

bool cloud_source_build(Source *source, Work *work, const Affine *transform, Pool *pool, Error *error) {
    CloudBuild build = {.source = source, .work = work, .transform = transform, .pool = pool};
    return source_visit(source, (Visitor){.cloud = build_stream, .context = &build}, NULL, error);
}

size_t cloud_source_building_bytes(const Source *source) {
    enum { SORTING_BYTES = 18 }; // for each point
    size_t block_size = source->paging->def.block_size;
    return (source->count < block_size ? source->count : block_size) * (source->point_bytes + SORTING_BYTES);
}

static bool build_again(Source *source, Pool *pool, Progress *progress, Error *error) {
    return cloud_source_build(source, &(Work){.paging = source->paging, .progress = progress}, NULL, pool,
                              error);
}

static void pack(Packet *index, Source *source) {
    size_t count = source->block_count;
    PACKET_LIST(index, source->blocks, count);
    source->block_count = source->blocks ? count : 0;
    for (size_t i = 0; i < source->block_count; i++) cloud_block_pack(index, &source->blocks[i], source);
}

static const SourceKind cloud_kind = {pack, build_again, NULL};

// What has every field serves a load that asks for fewer.
static void find_in_cache(Source *source, const CloudStream *stream) {
    if (source_find(source, source->digest) || source->all_fields ||
        !source_find(source, stream->digests[true]))
        return;
    source->digest = stream->digests[true];
    source->all_fields = true;
}

bool cloud_source_take(Paging *paging, CloudStream *stream, Scene *scene, Error *error) {
    Source *source = source_create(paging, &cloud_kind, stream->input, error);
    if (!source) return false;
    source->number = stream->number;
    source->count = stream->count;
    source->digest = stream->digests[false];
    source->extent = stream->extent;
    source->up = scene->up;
    source->point_bytes = stream->point_bytes;
    bool may_use_octree =
        stream->has_octree && !paging->def.needs_figures && paging->def.file_count <= MOST_OCTREES;
    if (!may_use_octree || !cloud_use_octree(source, stream)) find_in_cache(source, stream);

    SourceMesh *stand_in = source_mesh_create(source, 0);
    if (!stand_in) return error_out_of_memory(error);
    Mesh mesh = {.kind = PRIMITIVE_POINTS, .paged = &stand_in->mesh.paged, .bounds = bounds_empty()};
    Material material = material_default();
    return scene_add_model(scene, &mesh, &material, (Vec3){0, 0, 0}, NULL, error);
}
