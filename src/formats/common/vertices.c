#include "formats/common/vertices.h"

#include "formats/common/origin.h"

#include <assert.h>

static bool packs_colours(const RecordLayout *layout) {
    return layout_has(layout, ROLE_PACKED_COLOUR, ROLE_PACKED_COLOUR);
}

RoleSet vertices_roles(const VertexArrays *arrays, const RecordLayout *layout) {
    RoleSet colour = packs_colours(layout) ? 1U << ROLE_PACKED_COLOUR : roles_from(ROLE_RED, ROLE_BLUE);
    RoleSet roles = (arrays->positions ? roles_from(ROLE_X, ROLE_Z) : 0) |
                    (arrays->normals ? roles_from(ROLE_NORMAL_X, ROLE_NORMAL_Z) : 0) |
                    (arrays->uvs ? roles_from(ROLE_U, ROLE_V) : 0) | (arrays->colours ? colour : 0);
    assert((layout->roles & roles) == roles);
    return roles;
}

static void store_colours(ColourScale scale, bool packed, const RecordBatch *batch, size_t count,
                          Pixel *colours, VertexTally *tally) {
    bool overexposed = false;
    for (size_t i = 0; i < count; i++)
        colours[i] = packed ? (Pixel)batch->values[ROLE_PACKED_COLOUR][i] | 0xFF000000
                            : colour_from_record(&scale, batch_vector(batch, ROLE_RED, i), &overexposed);
    tally->overexposed |= overexposed;
}

void vertices_store(const VertexArrays *arrays, const RecordLayout *layout, const RecordBatch *batch,
                    size_t first, size_t count, VertexTally *tally) {
    assert(count <= BATCH_RECORDS);
    Bounds exact = tally->exact;
    for (size_t i = 0; arrays->positions && i < count; i++)
        origin_narrow(batch_vector(batch, ROLE_X, i), arrays->origin, arrays->positions + 3 * (first + i),
                      &exact);
    tally->exact = exact;
    for (size_t i = 0; arrays->normals && i < count; i++)
        vec3_to_floats(batch_vector(batch, ROLE_NORMAL_X, i), arrays->normals + 3 * (first + i));
    for (size_t i = 0; arrays->uvs && i < count; i++)
        uv_from_record(batch->values[ROLE_U][i], batch->values[ROLE_V][i], arrays->uvs + 2 * (first + i));
    if (arrays->colours)
        store_colours(arrays->colour, packs_colours(layout), batch, count, arrays->colours + first, tally);
}

static bool copy_floats(const RecordLayout *layout, Role role, Records records, size_t first, size_t count,
                        float *array) {
    const Column *column = array ? records_find_triple(layout, role, SCALAR_FLOAT32) : NULL;
    if (!column) return false;
    const uint8_t *bytes = records_find(records, column, first);
    for (size_t i = 0, stride = column->stride; i < count; i++)
        memcpy(array + 3 * (first + i), bytes + i * stride, 3 * sizeof *array);
    return true;
}

static bool copy_colours(const VertexArrays *arrays, const RecordLayout *layout, Records records,
                         size_t first, size_t count) {
    const Column *column = records_find_triple(layout, ROLE_RED, SCALAR_UINT8);
    Pixel *colours = arrays->colours;
    if (!column || !colours || packs_colours(layout) || arrays->colour.scale != 1 ||
        arrays->colour.shift != 0)
        return false;
    const uint8_t *bytes = records_find(records, column, first);
    for (size_t i = 0, stride = column->stride; i < count; i++) {
        const uint8_t *rgb = bytes + i * stride;
        colours[first + i] = pixel_from_bytes(rgb[0], rgb[1], rgb[2], 255);
    }
    return true;
}

// Most large files hold floats and bytes as they lie in memory. Those are copied, and the rest is decoded.
void vertices_read_binary(const VertexArrays *arrays, const RecordLayout *layout, Records records,
                          size_t first, size_t count, VertexTally *tally) {
    VertexArrays rest = *arrays;
    if (copy_floats(layout, ROLE_X, records, first, count, arrays->positions)) {
        tally->exact =
            bounds_union(tally->exact, origin_shift(arrays->positions + 3 * first, count, arrays->origin));
        rest.positions = NULL;
    }
    if (copy_floats(layout, ROLE_NORMAL_X, records, first, count, arrays->normals)) rest.normals = NULL;
    if (copy_colours(arrays, layout, records, first, count)) rest.colours = NULL;
    RoleSet roles = vertices_roles(&rest, layout);
    if (!roles && layout->field_count == 0) return;
    RecordBatch batch;
    for (size_t at = first, end = first + count; at < end; at += BATCH_RECORDS) {
        size_t length = end - at < BATCH_RECORDS ? end - at : BATCH_RECORDS;
        records_decode(layout, records, at, length, roles, &batch);
        vertices_store(&rest, layout, &batch, at, length, tally);
    }
}
