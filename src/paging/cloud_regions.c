// Blocks that all covered the same ground would each look sparse, and none could be culled. So a first pass
// deals each run's points out among the regions of a k-d tree, and a second builds a block of each region.
#include "geometry/pages/bit_packing.h"
#include "paging/cloud_block.h"
#include "paging/cloud_source.h"

#include "base/memory.h"
#include "paging/cache.h"
#include "scene/mesh_bounds.h"
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

enum { SAMPLED_PARTS = 8, SAMPLES_PER_REGION = 256 };

// The regions [low, high) part at their middle, and the cut of that index says where.
typedef struct {
    int axis;
    float at;
} Cut;

typedef struct {
    size_t region, first_run, end_run, count;
} Gathering;

typedef struct {
    const CloudBuild *build;
    size_t count; // of regions
    Cut *cuts;
    Store store;
    Archive spool;
    Blob *shares; // for each run, its share of each region: the values of each array in turn
    atomic_size_t withheld;
    Cloud shape;           // of the first run, for its arrays and fields
    Gathering *gatherings; // for each block
} Regions;

typedef struct {
    float key, position[3];
} Sample;

static int compare_keys(const void *a, const void *b) {
    float first = ((const Sample *)a)->key, second = ((const Sample *)b)->key;
    return (first > second) - (first < second);
}

static void choose_cuts(Cut *cuts, size_t low, size_t high, Sample *samples, size_t count) {
    if (high - low < 2 || count == 0) return;
    Bounds box = bounds_empty();
    for (size_t i = 0; i < count; i++) box = bounds_include(box, vec3_from_floats(samples[i].position));
    int axis = vec3_nearest_axis(bounds_size(box));
    for (size_t i = 0; i < count; i++) samples[i].key = samples[i].position[axis];
    qsort(samples, count, sizeof *samples, compare_keys);
    size_t middle = (low + high) / 2, before = count * (middle - low) / (high - low);
    cuts[middle] = (Cut){axis, samples[before].key};
    choose_cuts(cuts, low, middle, samples, before);
    choose_cuts(cuts, middle, high, samples + before, count - before);
}

static size_t region_of(const Regions *regions, const float *position) {
    size_t low = 0, high = regions->count;
    while (high - low > 1) {
        size_t middle = (low + high) / 2;
        bool is_before = position[regions->cuts[middle].axis] < regions->cuts[middle].at;
        low = is_before ? low : middle;
        high = is_before ? middle : high;
    }
    return low;
}

static bool plan(Regions *regions, Error *error) {
    const CloudStream *stream = regions->build->stream;
    size_t each = regions->count * SAMPLES_PER_REGION / SAMPLED_PARTS, count = 0, withheld;
    Sample *samples = memory_array(each, SAMPLED_PARTS * sizeof *samples);
    bool ok = samples || error_out_of_memory(error);
    for (size_t i = 0; ok && i < SAMPLED_PARTS; i++) {
        mesh_release(&regions->shape.mesh);
        regions->shape = (Cloud){.origin = regions->build->glance.origin};
        ok = cloud_stream_read(stream, (PartRange){stream->part_count * i / SAMPLED_PARTS, 1},
                               &regions->shape, &withheld, error);
        const Mesh *mesh = &regions->shape.mesh;
        for (size_t point = 0; ok && point < mesh->vertex_count; point += mesh->vertex_count / each + 1) {
            memcpy(samples[count].position, mesh->positions + 3 * point, sizeof(float[3]));
            count += vec3_is_finite(vec3_from_floats(samples[count].position));
        }
    }
    if (ok) choose_cuts(regions->cuts, 0, regions->count, samples, count);
    free(samples);
    return ok;
}

typedef struct {
    uint8_t *values; // NULL if the cloud lacks it
    size_t stride;
} Array;

static size_t array_count(const Mesh *mesh) { return 3 + mesh->field_count; }

static Array array_of(const Mesh *mesh, size_t index) {
    if (index >= 3) return (Array){mesh->fields[index - 3].values, field_stride(&mesh->fields[index - 3])};
    if (index == 2) return (Array){(uint8_t *)mesh->colours, mesh->colours ? sizeof(Pixel) : 0};
    float *vectors = index == 0 ? mesh->positions : mesh->normals;
    return (Array){(uint8_t *)vectors, vectors ? sizeof(float[3]) : 0};
}

static size_t record_size(const Mesh *mesh) {
    size_t size = sizeof(float[3]); // of the positions, which come first
    for (size_t i = 1; i < array_count(mesh); i++) size += array_of(mesh, i).stride;
    return size;
}

// A counting sort, which leaves `ends` at the end of each region's points.
static void sort_by_region(const Regions *regions, const Mesh *mesh, uint32_t *owners, uint32_t *order,
                           size_t *ends) {
    for (size_t i = 0; i < mesh->vertex_count; i++) {
        owners[i] = (uint32_t)region_of(regions, mesh->positions + 3 * i);
        ends[owners[i] + 1]++;
    }
    for (size_t region = 0; region < regions->count; region++) ends[region + 1] += ends[region];
    for (size_t i = 0; i < mesh->vertex_count; i++) order[ends[owners[i]]++] = (uint32_t)i;
}

static bool deal(Regions *regions, const Mesh *mesh, Blob *shares, Error *error) {
    uint32_t *order = memory_array(mesh->vertex_count, 2 * sizeof *order);
    size_t *ends = memory_zeroed(regions->count + 1, sizeof *ends);
    uint8_t *bytes = order && ends ? memory_zeroed(mesh->vertex_count * record_size(mesh) + PACKING_SLACK, 1)
                                   : NULL,
            *to = bytes;
    if (bytes) sort_by_region(regions, mesh, order + mesh->vertex_count, order, ends);
    for (size_t region = 0, first = 0; bytes && region < regions->count; first = ends[region++]) {
        shares[region].size = (uint32_t)((ends[region] - first) * record_size(mesh));
        for (size_t k = 0; k < array_count(mesh); k++) {
            Array array = array_of(mesh, k);
            for (size_t i = first; array.values && i < ends[region]; i++, to += array.stride)
                memcpy(to, array.values + order[i] * array.stride, array.stride);
        }
    }
    free(order);
    free(ends);
    return bytes ? archive_put(&regions->spool, bytes, shares, regions->count, error)
                 : error_out_of_memory(error);
}

static bool deal_run(void *context, size_t index, int worker, Error *error) {
    (void)worker;
    Regions *regions = context;
    const CloudBuild *build = regions->build;
    Cloud cloud = {.origin = build->glance.origin};
    size_t withheld;
    bool ok = cloud_stream_read(build->stream, build->runs[index], &cloud, &withheld, error) &&
              deal(regions, &cloud.mesh, regions->shares + index * regions->count, error);
    regions->withheld += withheld;
    progress_advance(build->work->progress, cloud.mesh.vertex_count / 2);
    mesh_release(&cloud.mesh);
    return ok;
}

// A region that the sample misjudged becomes several blocks. Returns how many there are in all.
static size_t list_gatherings(const Regions *regions, Gathering *gatherings) {
    size_t count = 0, size = record_size(&regions->shape.mesh),
           most = 3 * regions->build->source->paging->def.block_size / 2;
    for (size_t region = 0; region < regions->count; region++) {
        Gathering open = {region, 0, 0, 0};
        for (; open.end_run < regions->build->run_count; open.end_run++) {
            size_t share = regions->shares[open.end_run * regions->count + region].size / size;
            if (open.count > 0 && open.count + share > most) {
                if (gatherings) gatherings[count] = open;
                count++;
                open = (Gathering){region, open.end_run, open.end_run, 0};
            }
            open.count += share;
        }
        if (gatherings) gatherings[count] = open;
        count++;
    }
    return count;
}

static bool allocate_like(Cloud *cloud, const Cloud *shape, size_t count) {
    if (!mesh_allocate_like(&cloud->mesh, &shape->mesh, count)) return false;
    cloud->intensity = shape->intensity ? cloud->mesh.fields + (shape->intensity - shape->mesh.fields) : NULL;
    return true;
}

static bool gather(Regions *regions, const Gathering *gathering, Mesh *mesh, Error *error) {
    for (size_t run = gathering->first_run; run < gathering->end_run; run++) {
        const Blob *share = &regions->shares[run * regions->count + gathering->region];
        uint8_t *copy;
        const uint8_t *from = archive_get(&regions->spool, share, &copy);
        if (!from) return error_set(error, "a temporary file cannot be read back");
        size_t count = share->size / record_size(mesh);
        for (size_t k = 0; k < array_count(mesh); k++) {
            Array array = array_of(mesh, k);
            if (array.values)
                memcpy(array.values + mesh->vertex_count * array.stride, from, count * array.stride);
            from += count * array.stride;
        }
        mesh->vertex_count += count;
        free(copy);
    }
    mesh->primitive_count = mesh->vertex_count;
    mesh->bounds = mesh_measure_bounds(mesh, NULL, NULL);
    for (size_t i = 0; i < mesh->field_count; i++) field_measure(&mesh->fields[i], mesh->vertex_count, NULL);
    return true;
}

static bool build_region(void *context, size_t index, int worker, Error *error) {
    (void)worker;
    Regions *regions = context;
    const CloudBuild *build = regions->build;
    const Gathering *gathering = &regions->gatherings[index];
    Block *block = &build->source->blocks[index];
    block->withheld = index == 0 ? regions->withheld : 0;
    Cloud cloud = {.mesh.kind = PRIMITIVE_POINTS, .origin = build->glance.origin};
    bool ok = (allocate_like(&cloud, &regions->shape, gathering->count) || error_out_of_memory(error)) &&
              gather(regions, gathering, &cloud.mesh, error) &&
              cloud_block_build(block, build->source, build->stream, &cloud, build->work->progress, error);
    progress_advance(build->work->progress, gathering->count / 2);
    mesh_release(&cloud.mesh);
    return ok;
}

static bool run_in_order(Regions *regions, size_t count, FallibleTask *task, Error *error) {
    const CloudBuild *build = regions->build;
    Errands list = {memory_zeroed(count, sizeof(Errand)), count,
                    2 * cloud_source_building_bytes(build->source), task, regions};
    bool ok = list.errands ? work_run(build->work, &list, build->pool, error) : error_out_of_memory(error);
    free(list.errands);
    return ok;
}

static bool build_regions(Regions *regions, Error *error) {
    Source *source = regions->build->source;
    size_t count = list_gatherings(regions, NULL);
    regions->gatherings = memory_array(count, sizeof *regions->gatherings);
    if (!regions->gatherings) return error_out_of_memory(error);
    if (!source_begin(source, count, error)) return false;
    source->block_count = list_gatherings(regions, regions->gatherings);
    return run_in_order(regions, count, build_region, error);
}

bool cloud_build_by_regions(const CloudBuild *build, Error *error) {
    size_t count = build->run_count;
    Regions regions = {.build = build,
                       .count = count,
                       .cuts = memory_zeroed(count, sizeof(Cut)),
                       .shares = memory_zeroed(count * count, sizeof(Blob))};
    // A store of its own, so that the spool's room is given back.
    regions.spool = archive_none(&regions.store);
    bool ok = store_init(&regions.store, (Cache){0}, build->source->paging->def.memory / 2, error) &&
              ((regions.cuts && regions.shares) || error_out_of_memory(error)) && plan(&regions, error) &&
              run_in_order(&regions, count, deal_run, error) && build_regions(&regions, error);
    store_release(&regions.store);
    mesh_release(&regions.shape.mesh);
    free(regions.cuts);
    free(regions.shares);
    free(regions.gatherings);
    return ok;
}
