// One point as a file gives it, and its way into a cloud's arrays.
#pragma once

#include "formats/common/cloud.h"
#include "formats/common/origin.h"
#include "formats/common/text.h"

typedef enum {
    POINT_X,
    POINT_Y,
    POINT_Z,
    POINT_RED,
    POINT_GREEN,
    POINT_BLUE,
    POINT_NORMAL_X,
    POINT_NORMAL_Y,
    POINT_NORMAL_Z,
    POINT_INTENSITY,
    POINT_PACKED_COLOUR, // 0xRRGGBB in 32 bits; only PCD has it
    POINT_FIELD_COUNT
} PointField;

typedef struct {
    double values[POINT_FIELD_COUNT];
} Point;

// Bit i is set for field i.
typedef unsigned FieldSet;

static inline bool fields_have_triple(FieldSet set, PointField first) { return (set >> first & 7) == 7; }

// What a column's name means, however programs and people spell it; POINT_FIELD_COUNT if nothing.
PointField point_field_named(Text name);

// What a few points from all over a file say about the rest. Starts zeroed.
typedef struct {
    OriginSamples origin;
    double brightest;
} PointSurvey;

void point_survey_add(PointSurvey *survey, const Point *point);

// A cloud being filled by several tasks.
typedef struct {
    Cloud cloud;
    bool packed_colour;
    double colour_scale; // to a range of 255
    size_t task_count;
    Bounds *bounds; // for each task, which sets it
} PointSink;

// Makes room for `count` points. Colours may run to 1, 255 or 65535: the survey tells which.
bool point_sink_open(PointSink *sink, size_t count, size_t task_count, FieldSet fields,
                     const PointSurvey *survey, Error *error);
// Adds the cloud to the scene if `ok`, and releases the sink either way.
bool point_sink_close(PointSink *sink, bool ok, const InputFile *input, Scene *scene, Error *error);

static inline uint32_t point_channel(double value) {
    return value >= 255 ? 255 : value > 0 ? (uint32_t)lrint(value) : 0;
}

// `bounds` is the task's own box.
static inline void point_store(const PointSink *sink, size_t index, const Point *point, Bounds *bounds) {
    const Mesh *mesh = &sink->cloud.mesh;
    const double *v = point->values;
    origin_narrow((Vec3){v[POINT_X], v[POINT_Y], v[POINT_Z]}, sink->cloud.origin, mesh->positions + 3 * index,
                  bounds);
    if (sink->packed_colour)
        mesh->colours[index] = (Pixel)v[POINT_PACKED_COLOUR] | 0xFF000000;
    else if (mesh->colours)
        mesh->colours[index] = pixel_from_bytes(point_channel(v[POINT_RED] * sink->colour_scale),
                                                point_channel(v[POINT_GREEN] * sink->colour_scale),
                                                point_channel(v[POINT_BLUE] * sink->colour_scale), 255);
    if (mesh->normals)
        vec3_to_floats((Vec3){v[POINT_NORMAL_X], v[POINT_NORMAL_Y], v[POINT_NORMAL_Z]},
                       mesh->normals + 3 * index);
    if (sink->cloud.intensities) sink->cloud.intensities[index] = (float)v[POINT_INTENSITY];
}
