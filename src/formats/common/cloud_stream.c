// A binary cloud as a CloudStream, of which any run of parts can be read by any thread.
#include "base/memory.h"
#include "base/stamp.h"
#include "formats/common/cloud_binary.h"

#include <math.h>
#include <stdlib.h>

enum { SURVEYED_PARTS = 16, GLANCED_PARTS = 2 };

// Columns point to the fields that are being filled, so each reading has a layout of its own.
static bool copy_layout(RecordLayout *copy, const RecordLayout *layout, Error *error) {
    *copy = *layout;
    copy->columns = memory_copy(layout->columns, layout->column_count, sizeof *layout->columns);
    return copy->columns || error_out_of_memory(error);
}

static uint64_t digest_of_columns(const RecordLayout *layout) {
    uint64_t digest = 0;
    for (const Column *column = layout->columns; column < layout->columns + layout->column_count; column++) {
        const double facts[] = {column->role, column->type, column->scale, column->shift,
                                column->field != NULL};
        DIGEST_ADD(digest, facts);
    }
    return digest;
}

// Opens a sink for no points, to see what it would hold.
static bool describe(CloudStream *stream, const LoadDef *def, uint64_t *digest, Error *error) {
    RecordLayout layout;
    CloudSink sink = {.layout = &layout};
    bool ok = copy_layout(&layout, stream->cloud->layout, error) &&
              cloud_sink_open(&sink, 0, 0, &(CloudSample){.brightest = 1}, def, error);
    if (ok) *digest = digest_of_columns(&layout);
    stream->point_bytes = sizeof(float[3]) + sizeof(Pixel) + (sink.arrays.normals ? sizeof(float[3]) : 0);
    for (size_t i = 0; i < layout.field_count; i++) stream->point_bytes += field_stride(&layout.fields[i]);
    cloud_sink_close(&sink, false, def, NULL, error);
    layout_release(&layout);
    return ok;
}

bool cloud_offer(const BinaryCloud *cloud, CloudSource *source, const InputFile *input, Scene *scene,
                 Error *error) {
    CloudStream stream = {.input = input,
                          .number = cloud->number,
                          .count = cloud->count,
                          .extent = cloud->extent ? *cloud->extent : bounds_empty(),
                          .has_octree = cloud->read_octree,
                          .cloud = cloud,
                          .source = source};
    for (Role axis = 0; axis < 3; axis++) {
        const Column *column = layout_find(cloud->layout, ROLE_X + axis);
        stream.scales[axis] = column->type == SCALAR_INT32 ? column->scale : 0;
        stream.shifts[axis] = column->shift;
    }
    const LoadDef *def = input->def, everything = {.all_fields = true, .field_names = def->field_names};
    return describe(&stream, &everything, &stream.digests[true], error) &&
           describe(&stream, def, &stream.digests[false], error) &&
           def->overflow->take_cloud(def->overflow->context, &stream, scene, error);
}

bool cloud_stream_open(CloudStream *stream, Error *error) {
    CloudSource *source = stream->source;
    if (stream->parts) return true;
    bool ok = source->locate ? source->locate(source->context, source, error)
                             : cloud_cut_evenly(source, stream->count, stream->input, error);
    stream->parts = source->parts;
    stream->part_count = source->part_count;
    return ok;
}

Octree cloud_stream_read_octree(const CloudStream *stream) {
    const BinaryCloud *cloud = stream->cloud;
    return cloud->read_octree ? cloud->read_octree(cloud->octree_context, stream->parts, stream->part_count)
                              : (Octree){0};
}

static Bounds sample_bounds(const OriginSamples *samples) {
    Bounds bounds = bounds_empty();
    for (size_t i = 0; i < samples->count; i++) bounds = bounds_include(bounds, samples->points[i]);
    return bounds;
}

// Looks at up to `most` parts, and at the others too for as long as it has seen no point, or no colour that
// it was asked for.
static bool look_at(const CloudStream *stream, PartRange parts, size_t most, double *brightest,
                    CloudGlance *glance, Error *error) {
    const BinaryCloud *cloud = stream->cloud;
    bool wants_colour = brightest && layout_has(cloud->layout, ROLE_RED, ROLE_BLUE);
    OriginSamples all = {0};
    double sizes[SURVEYED_PARTS] = {0};
    size_t size_count = 0, step = (parts.count + most - 1) / most;
    *glance = (CloudGlance){.bounds = bounds_empty()};
    for (size_t i = 0; i < parts.count; i++) {
        if (i % step != 0 && all.count > 0 && !(wants_colour && *brightest == 0)) continue;
        CloudSample sample = {0};
        if (!cloud_sample_part(cloud, stream->source, parts.first + i, &sample, error)) return false;
        if (brightest) *brightest = fmax(*brightest, sample.brightest);
        for (size_t k = 0; k < sample.origin.count; k++) origin_sample(&all, sample.origin.points[k]);
        Bounds own = sample_bounds(&sample.origin);
        glance->bounds = bounds_union(glance->bounds, own);
        if (i % step == 0) sizes[size_count++] = bounds_diagonal(own);
        if (stream->input->mapped && i % SURVEYED_PARTS == SURVEYED_PARTS - 1)
            file_evict(stream->input->bytes, stream->input->size);
    }
    if (all.count == 0) origin_sample(&all, cloud->somewhere_near);
    glance->origin = origin_choose(&all);
    qsort(sizes, size_count, sizeof *sizes, compare_doubles);
    glance->scatter = sizes[size_count / 2];
    return true;
}

bool cloud_stream_survey(CloudStream *stream, PartRange parts, CloudGlance *glance, Error *error) {
    // A tile of a few parts is one of many, and the time adds up.
    size_t most = parts.count > 4 * (size_t)SURVEYED_PARTS ? SURVEYED_PARTS : SURVEYED_PARTS / 4;
    return look_at(stream, parts, most, &stream->brightest, glance, error);
}

bool cloud_stream_glance(const CloudStream *stream, PartRange parts, CloudGlance *glance, Error *error) {
    return look_at(stream, parts, GLANCED_PARTS, NULL, glance, error);
}

bool cloud_stream_read(const CloudStream *stream, PartRange parts, Cloud *cloud, size_t *withheld,
                       Error *error) {
    const BinaryCloud *binary = stream->cloud;
    const CloudPart *last = &stream->parts[parts.first + parts.count - 1];
    RecordLayout layout;
    CloudFill fill = {binary, stream->source, stream->input, parts, .sink.layout = &layout};
    CloudSink *sink = &fill.sink;
    bool ok = copy_layout(&layout, binary->layout, error) &&
              cloud_sink_open(sink, last->first + last->count - stream->parts[parts.first].first, parts.count,
                              &(CloudSample){.brightest = stream->brightest}, stream->input->def, error);
    sink->cloud.origin = sink->arrays.origin = cloud->origin;
    if (binary->colour) sink->arrays.colour = *binary->colour;
    if (binary->colour_is_guess && stream->brightest >= 2) sink->arrays.colour.scale = 1;
    ok = ok && cloud_fill(&fill, NULL, error);
    if (ok) cloud_sink_finish(sink, NULL);
    *cloud = sink->cloud;
    *withheld = fill.withheld_count;
    free(sink->tallies);
    layout_release(&layout);
    if (stream->input->mapped) file_evict(stream->input->bytes, stream->input->size);
    return ok;
}
