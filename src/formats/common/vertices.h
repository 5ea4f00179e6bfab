// From decoded records to the arrays of a mesh or a cloud.
#pragma once

#include "formats/common/record_binary.h"

// A channel from 0 to 255 is value * scale + shift.
typedef struct {
    double scale, shift;
    Pixel missing; // for a record without a colour
} ColourScale;

// All are borrowed. Those that are NULL are not wanted; for the others the layout has the roles.
typedef struct {
    float *positions, *normals, *uvs;
    Pixel *colours;
    Vec3 origin; // subtracted from the positions
    ColourScale colour;
} VertexArrays;

// What one task has seen. It starts with an empty box.
typedef struct {
    Bounds exact;     // of the finite positions, relative to the origin
    bool overexposed; // a channel came to twice its range or more, so the colours' scale is wrong
} VertexTally;

// The roles that go into the arrays.
RoleSet vertices_roles(const VertexArrays *arrays, const RecordLayout *layout);

// Stores the batch's first `count` slots as the vertices from number `first` on.
void vertices_store(const VertexArrays *arrays, const RecordLayout *layout, const RecordBatch *batch,
                    size_t first, size_t count, VertexTally *tally);

// Decodes and stores any number of binary records, and their fields.
void vertices_read_binary(const VertexArrays *arrays, const RecordLayout *layout, Records records,
                          size_t first, size_t count, VertexTally *tally);

static inline uint32_t colour_channel(double value) {
    return value >= 255 ? 255 : value > 0 ? (uint32_t)(value + 0.5) : 0;
}

// Sets `overexposed` as in a tally, and never clears it.
static inline Pixel colour_from_record(const ColourScale *colour, Vec3 rgb, bool *overexposed) {
    Vec3 c = vec3_add_scaled((Vec3){colour->shift, colour->shift, colour->shift}, rgb, colour->scale);
    if (isnan(c.z)) return colour->missing;
    *overexposed |= c.x >= 2 * 255 || c.y >= 2 * 255 || c.z >= 2 * 255;
    return pixel_from_bytes(colour_channel(c.x), colour_channel(c.y), colour_channel(c.z), 255);
}

// Files count v up from the image's bottom, and meshes down from its top.
static inline void uv_from_record(double u, double v, float uv[2]) {
    uv[0] = (float)u;
    uv[1] = (float)(1 - v);
}
