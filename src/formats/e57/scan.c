// The streams are unpacked into plain records, with coordinates in the file's common frame and colours in
// bytes, and those take the way of any other binary cloud.
#include "formats/e57/scan.h"

#include "base/memory.h"
#include "formats/common/cloud_binary.h"
#include "formats/common/vertices.h"
#include "formats/e57/streams.h"
#include "scene/trs.h"

enum { MOST_STREAMS = 256 };
_Static_assert((int)BATCH_RECORDS <= (int)STREAM_MOST_VALUES, "a batch is read at once");

typedef struct {
    const InputFile *input;
    const E57Element *points;
    Stream streams[MOST_STREAMS];
    size_t stream_count;
    const Stream *sources[MOST_STREAMS]; // for each column of the layout
    const Stream *invalid, *invalid_intensity, *invalid_colour;
    bool is_spherical; // x, y and z are then a range, an azimuth and an elevation
    Affine pose;
    double colour_low[3], colour_high[3];
    RecordLayout layout;
    size_t record_size;
    const CloudPart *parts;
    double bytes_per_point; // in the file
} Scan;

static const Stream *stream_named(const Scan *scan, const char *name) {
    for (const Stream *stream = scan->streams; stream < scan->streams + scan->stream_count; stream++)
        if (stream->element->type != E57_STRING && strcmp(stream->element->name, name) == 0) return stream;
    return NULL;
}

static bool has_streams(const Scan *scan, const char *const names[3]) {
    return stream_named(scan, names[0]) && stream_named(scan, names[1]) && stream_named(scan, names[2]);
}

static bool list_streams(Scan *scan, const E57Tree *tree, const E57Element *prototype, Error *error) {
    for (const E57Element *element = prototype + 1; element < tree->elements + prototype->end; element++) {
        if (element->type == E57_STRUCTURE) continue;
        if (scan->stream_count == MOST_STREAMS)
            return error_set(error, "more than %d attributes", MOST_STREAMS);
        scan->streams[scan->stream_count++].element = element;
    }
    return true;
}

// The narrowest that loses nothing.
static ScalarType field_type(const E57Element *element) {
    if (element->type == E57_FLOAT) return element->is_single ? SCALAR_FLOAT32 : SCALAR_FLOAT64;
    if (element->scale != 1 || element->shift != 0 || element->least < -(1 << 24) ||
        element->greatest > 1 << 24)
        return SCALAR_FLOAT64;
    return SCALAR_FLOAT32;
}

static bool add_column(Scan *scan, const Stream *source, Role role, ScalarType type, Error *error) {
    scan->sources[scan->layout.column_count] = source;
    Column column = {.name = text_from_string(source->element->name),
                     .role = role,
                     .type = type,
                     .offset = scan->record_size};
    scan->record_size += scalar_size(type);
    return layout_add(&scan->layout, column, error);
}

static bool add_triple(Scan *scan, const char *const names[3], Role first, ScalarType type, Error *error) {
    for (Role i = 0; i < 3 && has_streams(scan, names); i++)
        if (!add_column(scan, stream_named(scan, names[i]), first + i, type, error)) return false;
    return true;
}

static bool is_described(const Scan *scan, const Stream *stream) {
    for (size_t i = 0; i < scan->layout.column_count; i++)
        if (scan->sources[i] == stream) return true;
    return stream == scan->invalid || stream == scan->invalid_intensity || stream == scan->invalid_colour;
}

static const char *const colour_names[3] = {"colorRed", "colorGreen", "colorBlue"};

static bool describe_records(Scan *scan, Error *error) {
    static const char *const cartesian[3] = {"cartesianX", "cartesianY", "cartesianZ"};
    static const char *const spherical[3] = {"sphericalRange", "sphericalAzimuth", "sphericalElevation"};
    static const char *const normals[3] = {"normalX", "normalY", "normalZ"};
    scan->is_spherical = !has_streams(scan, cartesian);
    if (scan->is_spherical && !has_streams(scan, spherical))
        return error_set(error, "its points have neither Cartesian nor spherical coordinates");
    scan->invalid =
        stream_named(scan, scan->is_spherical ? "sphericalInvalidState" : "cartesianInvalidState");
    scan->invalid_intensity = stream_named(scan, "isIntensityInvalid");
    scan->invalid_colour = stream_named(scan, "isColorInvalid");
    bool ok = add_triple(scan, scan->is_spherical ? spherical : cartesian, ROLE_X, SCALAR_FLOAT64, error) &&
              add_triple(scan, normals, ROLE_NORMAL_X, SCALAR_FLOAT32, error) &&
              add_triple(scan, colour_names, ROLE_RED, SCALAR_UINT8, error);
    for (const Stream *stream = scan->streams; ok && stream < scan->streams + scan->stream_count; stream++)
        if (stream->element->type != E57_STRING && !is_described(scan, stream))
            ok = add_column(scan, stream,
                            stream == stream_named(scan, "intensity") ? ROLE_INTENSITY : ROLE_NONE,
                            field_type(stream->element), error);
    for (size_t i = 0; i < scan->layout.column_count; i++) scan->layout.columns[i].stride = scan->record_size;
    return ok;
}

static void read_colour_limits(Scan *scan, const E57Tree *tree, const E57Element *limits) {
    static const char *const names[3][2] = {{"colorRedMinimum", "colorRedMaximum"},
                                            {"colorGreenMinimum", "colorGreenMaximum"},
                                            {"colorBlueMinimum", "colorBlueMaximum"}};
    for (int i = 0; i < 3 && has_streams(scan, colour_names); i++) {
        const E57Element *element = stream_named(scan, colour_names[i])->element;
        double low = e57_number(tree, limits, names[i][0], NAN),
               high = e57_number(tree, limits, names[i][1], NAN);
        if (!(low < high)) low = element->low, high = element->high;
        bool is_stated = low < high && high - low <= UINT32_MAX;
        scan->colour_low[i] = is_stated ? low : 0;
        scan->colour_high[i] = is_stated ? high : element->type == E57_FLOAT ? 1 : 255;
    }
}

static bool read_pose(Scan *scan, const E57Tree *tree, const E57Element *pose, Error *error) {
    const E57Element *shift = e57_child(tree, pose, "translation"), *turn = e57_child(tree, pose, "rotation");
    Vec3 axis = {e57_number(tree, turn, "x", 0), e57_number(tree, turn, "y", 0),
                 e57_number(tree, turn, "z", 0)};
    double w = e57_number(tree, turn, "w", 1), length = hypot(w, vec3_length(axis));
    Trs trs = trs_identity();
    trs.translation = (Vec3){e57_number(tree, shift, "x", 0), e57_number(tree, shift, "y", 0),
                             e57_number(tree, shift, "z", 0)};
    if (!isfinite(length) || !vec3_is_finite(trs.translation))
        return error_set(error, "its pose holds something that is not a number");
    if (length > 0)
        trs.rotation = (Quaternion){axis.x / length, axis.y / length, axis.z / length, w / length};
    scan->pose = trs_to_affine(&trs);
    return true;
}

typedef struct {
    const Scan *scan;
    size_t first, count;
    uint8_t *records;
} Batch;

// Replaces the values that `flags` marks, if there is such a stream.
static void replace_invalid(const Batch *batch, const Stream *flags, double *values, double replacement) {
    if (!flags) return;
    double invalid[BATCH_RECORDS];
    stream_read(flags, batch->scan->input, batch->first, batch->count, invalid);
    for (size_t i = 0; i < batch->count; i++) values[i] = invalid[i] != 0 ? replacement : values[i];
}

static void write_column(const Batch *batch, const Column *column, const double *values) {
    for (size_t i = 0; i < batch->count; i++) {
        uint8_t *to = batch->records + i * column->stride + column->offset;
        if (column->type == SCALAR_UINT8)
            *to = (uint8_t)colour_channel(values[i]);
        else if (column->type == SCALAR_FLOAT32)
            memcpy(to, &(float){(float)values[i]}, sizeof(float));
        else
            memcpy(to, &values[i], sizeof(double));
    }
}

// For the coordinates or the normals, whose three columns start at `index`.
static void unpack_vectors(const Batch *batch, size_t index) {
    const Scan *scan = batch->scan;
    const Column *columns = &scan->layout.columns[index];
    double values[3][BATCH_RECORDS];
    for (size_t axis = 0; axis < 3; axis++)
        stream_read(scan->sources[index + axis], scan->input, batch->first, batch->count, values[axis]);
    bool are_points = columns->role == ROLE_X;
    if (are_points) replace_invalid(batch, scan->invalid, values[0], NAN);
    for (size_t i = 0; i < batch->count; i++) {
        Vec3 v = {values[0][i], values[1][i], values[2][i]};
        if (are_points && scan->is_spherical)
            v = vec3_scale((Vec3){cos(v.z) * cos(v.y), cos(v.z) * sin(v.y), sin(v.z)}, v.x);
        v = (are_points ? affine_point : affine_direction)(&scan->pose, v);
        values[0][i] = v.x, values[1][i] = v.y, values[2][i] = v.z;
    }
    for (size_t axis = 0; axis < 3; axis++) write_column(batch, &columns[axis], values[axis]);
}

static void unpack_column(const Batch *batch, size_t index, const Column *column) {
    const Scan *scan = batch->scan;
    double values[BATCH_RECORDS];
    stream_read(scan->sources[index], scan->input, batch->first, batch->count, values);
    if (column->field) replace_invalid(batch, scan->invalid, values, NAN);
    if (column->role == ROLE_INTENSITY) replace_invalid(batch, scan->invalid_intensity, values, NAN);
    if (column->role >= ROLE_RED && column->role <= ROLE_BLUE) {
        double low = scan->colour_low[column->role - ROLE_RED],
               high = scan->colour_high[column->role - ROLE_RED];
        for (size_t i = 0; i < batch->count; i++) values[i] = 255 * (values[i] - low) / (high - low);
        replace_invalid(batch, scan->invalid_colour, values, 0);
    }
    write_column(batch, column, values);
}

static bool unpack_part(const void *context, size_t part, const CloudTaker *taker, Error *error) {
    const Scan *scan = context;
    Batch batch = {.scan = scan, .records = memory_zeroed(BATCH_RECORDS, scan->record_size)};
    if (!batch.records) return error_out_of_memory(error);
    for (size_t done = 0; done < taker->count; done += batch.count) {
        batch.first = scan->parts[part].first + done;
        batch.count = taker->count - done < BATCH_RECORDS ? taker->count - done : BATCH_RECORDS;
        for (size_t i = 0; i < scan->layout.column_count; i++) {
            const Column *column = &taker->layout->columns[i];
            if (column->role == ROLE_X || column->role == ROLE_NORMAL_X)
                unpack_vectors(&batch, i);
            else if (column->field || (column->role >= ROLE_RED && column->role <= ROLE_BLUE))
                unpack_column(&batch, i, column);
        }
        cloud_take(taker, batch.records, done, batch.count);
    }
    free(batch.records);
    if (!taker->sample)
        progress_advance(scan->input->def->progress,
                         (uint64_t)((double)taker->count * scan->bytes_per_point));
    return true;
}

static bool locate_parts(void *context, CloudSource *source, Error *error) {
    Scan *scan = context;
    size_t count = (size_t)scan->points->record_count;
    if (!streams_locate(scan->streams, scan->stream_count, scan->points, scan->input, error) ||
        !cloud_cut_evenly(source, count, scan->input, error))
        return false;
    scan->parts = source->parts;
    for (size_t i = 0; i < scan->stream_count; i++)
        scan->bytes_per_point += (double)scan->streams[i].size / (double)count;
    return true;
}

bool e57_read_scan(const E57Tree *tree, const E57Element *element, size_t number, size_t count,
                   const InputFile *input, Scene *scene, Error *error) {
    const E57Element *points = e57_child(tree, element, "points"),
                     *prototype = e57_child(tree, points, "prototype");
    if (!prototype || points->record_count < 0) return error_set(error, "it does not describe its points");
    if (points->record_count == 0) return true;
    Scan scan = {.input = input, .points = points, .layout.encoding = ENCODING_LITTLE_ENDIAN};
    bool ok = list_streams(&scan, tree, prototype, error) && describe_records(&scan, error) &&
              read_pose(&scan, tree, e57_child(tree, element, "pose"), error);
    if (ok) read_colour_limits(&scan, tree, e57_child(tree, element, "colorLimits"));
    BinaryCloud cloud = {.layout = &scan.layout,
                         .count = (size_t)points->record_count,
                         .may_be_empty = true,
                         .somewhere_near = affine_column(&scan.pose, 3),
                         .number = number,
                         .siblings = count - 1};
    ok = ok && cloud_read_parts(&cloud, (CloudSource){locate_parts, unpack_part, .context = &scan}, input,
                                scene, error);
    for (size_t i = 0; i < scan.stream_count; i++) free(scan.streams[i].pieces);
    layout_release(&scan.layout);

    return ok;
}
