#include "formats/common/record_binary.h"

#include <assert.h>

#define LOAD_AS(type)                                                                   \
    for (size_t i = 0; i < count; i++) values[i] = SCALAR_AT(type, bytes + i * stride); \
    return

// The types of large files have loops of their own.
static void load_little_endian(ScalarType type, const uint8_t *bytes, size_t stride, size_t count,
                               double *restrict values) {
    switch (type) {
    case SCALAR_UINT8:
        LOAD_AS(uint8_t);
    case SCALAR_UINT16:
        LOAD_AS(uint16_t);
    case SCALAR_INT32:
        LOAD_AS(int32_t);
    case SCALAR_FLOAT32:
        LOAD_AS(float);
    case SCALAR_FLOAT64:
        LOAD_AS(double);
    default:
        for (size_t i = 0; i < count; i++) values[i] = scalar_read(type, bytes + i * stride);
    }
}

static void load(Encoding encoding, const Column *column, const uint8_t *bytes, size_t count,
                 double *restrict values) {
    if (encoding == ENCODING_LITTLE_ENDIAN)
        load_little_endian(column->type, bytes, column->stride, count, values);
    else
        for (size_t i = 0; i < count; i++)
            values[i] = scalar_read_big_endian(column->type, bytes + i * column->stride);
    if (column->bit_count > 0) {
        assert(column->type == SCALAR_UINT8 || column->type == SCALAR_UINT16);
        int mask = (1 << column->bit_count) - 1;
        for (size_t i = 0; i < count; i++) values[i] = (int)values[i] >> column->first_bit & mask;
    }
    for (size_t i = 0; column->has_no_data && i < count; i++)
        values[i] = values[i] == column->no_data ? NAN : values[i];
    if (column->scale != 0)
        for (size_t i = 0; i < count; i++) values[i] = values[i] * column->scale + column->shift;
}

void records_decode(const RecordLayout *layout, Records records, size_t first, size_t count, RoleSet roles,
                    RecordBatch *batch) {
    assert(layout->encoding != ENCODING_TEXT && !layout->has_lists && count <= BATCH_RECORDS);
    for (const Column *column = layout->columns; column < layout->columns + layout->column_count; column++) {
        const uint8_t *bytes = records_find(records, column, first);
        if (roles >> column->role & 1)
            load(layout->encoding, column, bytes, count, batch->values[column->role]);
        for (uint32_t component = 0; column->field && component < column->components; component++) {
            double values[BATCH_RECORDS];
            load(layout->encoding, column, bytes + component * scalar_size(column->type), count, values);
            column_store(column, first, count, component, values);
        }
    }
}

const Column *records_find_triple(const RecordLayout *layout, Role first, ScalarType type) {
    if (layout->encoding != ENCODING_LITTLE_ENDIAN || !layout_has(layout, first, first + 2)) return NULL;
    const Column *start = layout_find(layout, first);
    for (Role role = first; role <= first + 2; role++) {
        const Column *column = layout_find(layout, role);
        if (column->type != type || column->scale != 0 || column->stride != start->stride ||
            column->offset != start->offset + (role - first) * scalar_size(type))
            return NULL;
    }
    return start;
}
