#include "paging/cloud_block.h"
#include "formats/common/origin.h"

#include "base/memory.h"
#include "formats/common/cloud.h"
#include "formats/overflow.h"
#include "geometry/clusters/cluster.h"
#include "geometry/pages/page.h"
#include "geometry/pages/page_tree.h"
#include "geometry/pages/point_page.h"
#include "geometry/pages/point_tree.h"
#include <stdlib.h>
#include <string.h>

enum { SAMPLED_POINTS = 1024, TOP_PAGES = 4 };

static bool is_finite(const Mesh *mesh, size_t point) {
    return vec3_is_finite(vec3_from_floats(mesh->positions + 3 * point));
}

static uint64_t count_finite(const Mesh *mesh) {
    uint64_t count = 0;
    for (const float *position = mesh->positions; position < mesh->positions + 3 * mesh->vertex_count;
         position += 3)
        count += position[0] * 0 + position[1] * 0 + position[2] * 0 == 0;
    return count;
}

// From all over the block. A cloud whose sample is all black would be taken to have no colours.
static size_t choose_sample(const Mesh *mesh, uint32_t points[SAMPLED_POINTS + 1]) {
    size_t count = 0;
    for (size_t i = 0; i < mesh->vertex_count;
         i += is_finite(mesh, i) ? mesh->vertex_count / SAMPLED_POINTS + 1 : 1)
        if (is_finite(mesh, i) && count < SAMPLED_POINTS) points[count++] = (uint32_t)i;
    for (size_t i = 0; mesh->colours && i < mesh->vertex_count; i++) {
        if (!(mesh->colours[i] & 0xFFFFFF) || !is_finite(mesh, i)) continue;
        points[count++] = (uint32_t)i;
        break;
    }
    return count;
}

static bool take_sample(Mesh *sample, const Mesh *mesh) {
    uint32_t points[SAMPLED_POINTS + 1], offset = 0;
    size_t count = choose_sample(mesh, points);
    *sample = (Mesh){.vertex_count = count,
                     .positions = memory_array(count, sizeof(float[3])),
                     .colours = mesh->colours ? memory_array(count, sizeof(Pixel)) : NULL,
                     .bounds = mesh->bounds};
    if (!sample->positions || (mesh->colours && !sample->colours)) return false;
    for (size_t i = 0; i < count; i++) {
        memcpy(sample->positions + 3 * i, mesh->positions + 3 * (size_t)points[i], sizeof(float[3]));
        if (mesh->colours) sample->colours[i] = mesh->colours[points[i]];
    }
    for (const Field *field = mesh->fields; field < mesh->fields + mesh->field_count; field++) {
        Field sampled;
        if (!field_gather(&sampled, field, points, count)) return false;
        sampled.page_offset = offset;
        offset += (uint32_t)field_stride(field);
        if (!mesh_add_field(sample, &sampled)) return false;
    }
    return true;
}

static Page *load_page(const PageTree *tree, uint32_t node, Progress *progress, Error *error) {
    const Block *block = tree->source;
    uint8_t *copy = NULL;
    const uint8_t *bytes = block_get(block, node, &copy, progress, error);
    Page *page = bytes ? point_page_unpack(&block->format, bytes, block->blobs[node].size, error) : NULL;
    free(copy);
    return page;
}

// What follows from the sample and the format.
static void link_up(Block *block, Source *source) {
    PointFormat *format = &block->format;
    format->fields = block->sample.fields;
    format->field_count = block->sample.field_count;
    block->source = source;
    block->tree.origin = (Vec3){format->origin[0], format->origin[1], format->origin[2]};
    block->tree.shape = (ClusterMesh){.kind = PRIMITIVE_POINTS, .layout = format->layout};
    block->tree.bytes_per_primitive = point_bytes(format);
    block->tree.load = load_page;
}

static bool note_rounding(Block *block, const Mesh *mesh) {
    Scene *scratch = scene_create();
    if (!scratch) return false;
    origin_warn_of_rounding(mesh, scratch);
    bool ok = scratch->warning_count == 0 || (block->warning = strdup(scratch->warnings[0]));
    scene_destroy(scratch);
    return ok;
}

bool cloud_block_describe(Block *block, Source *source, const CloudStream *stream, const Cloud *cloud,
                          Error *error) {
    const Mesh *mesh = &cloud->mesh;
    if (!take_sample(&block->sample, mesh) || !note_rounding(block, mesh)) return error_out_of_memory(error);
    block->count = count_finite(mesh);
    block->intensity = cloud->intensity ? (uint32_t)(cloud->intensity - mesh->fields) + 1 : 0;
    block->format = (PointFormat){.layout = point_layout(mesh->normals, mesh->colours),
                                  .origin = {cloud->origin.x, cloud->origin.y, cloud->origin.z}};
    memcpy(block->format.scales, stream->scales, sizeof stream->scales);
    memcpy(block->format.shifts, stream->shifts, sizeof stream->shifts);
    link_up(block, source);
    return true;
}

typedef struct {
    Block *block;
    size_t capacity;
} Sink;

static bool put_page(void *context, uint32_t node, uint8_t *bytes, size_t size, Error *error) {
    Sink *sink = context;
    Block *block = sink->block;
    if (!ARRAY_RESERVE(block->blobs, sink->capacity, (size_t)node + 1)) {
        free(bytes);
        return error_out_of_memory(error);
    }
    block->blobs[node] = (Blob){.size = (uint32_t)size};
    // Any overview needs the top of every block. A long load pushes those out of the system's cache, and then
    // each would be a wait for the disk.
    Archive *archive = &block->source->archive;
    if (node < TOP_PAGES && archive->is_large && !block->source->paging->def.needs_no_picture)
        store_keep_at_hand(archive->store, bytes, &block->blobs[node]);
    return archive_put(archive, bytes, &block->blobs[node], 1, error);
}

bool cloud_block_build(Block *block, Source *source, const CloudStream *stream, const Cloud *cloud,
                       const Progress *progress, Error *error) {
    PointTreeDef def = {&cloud->mesh, &block->format, put_page, &(Sink){block, 0}, progress};
    if (!cloud_block_describe(block, source, stream, cloud, error)) return false;
    if (!point_tree_build(&def, &block->tree, error)) return false;
    block->blob_count = block->tree.node_count;
    block->is_built = block_finish_tree(block, error);
    return block->is_built;
}

static void pack_sample(Packet *index, Mesh *sample) {
    PACKET_VALUE(index, sample->vertex_count);
    PACKET_VALUE(index, sample->bounds);
    PACKET_ARRAY(index, sample->positions, 3 * sample->vertex_count);
    PACKET_ARRAY(index, sample->colours, sample->vertex_count);
    PACKET_LIST(index, sample->fields, sample->field_count);
    for (Field *field = sample->fields; field && field < sample->fields + sample->field_count; field++) {
        Field shape = *field;
        shape.values = NULL;
        PACKET_VALUE(index, shape);
        shape.values = field->values;
        if (index->is_reading) *field = shape;
        packet_array(index, &field->values, sample->vertex_count, field_stride(field));
    }
}

void cloud_block_pack(Packet *index, Block *block, Source *source) {
    PACKET_VALUE(index, block->format.layout);
    PACKET_VALUE(index, block->format.scales);
    PACKET_VALUE(index, block->format.shifts);
    PACKET_VALUE(index, block->format.origin);
    pack_sample(index, &block->sample);
    PACKET_VALUE(index, block->intensity);
    PACKET_VALUE(index, block->count);
    PACKET_VALUE(index, block->withheld);
    packet_string(index, &block->warning);
    PACKET_VALUE(index, block->blob_count);
    PACKET_ARRAY(index, block->tree.nodes, block->blob_count);
    packet_blobs(index, &block->blobs, block->blob_count);
    if (!index->is_reading || index->state != PACKET_SOUND) return;
    block->tree.node_count = block->blob_count;
    link_up(block, source);
    Error ignored;
    block->is_built = packet_require(index, block_finish_tree(block, &ignored));
}
