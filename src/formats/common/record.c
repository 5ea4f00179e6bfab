#include "formats/common/record.h"

#include "base/memory.h"

#include <assert.h>
#include <stdio.h>

bool layout_add(RecordLayout *layout, Column column, Error *error) {
    assert(!layout->fields);
    if (!ARRAY_RESERVE(layout->columns, layout->column_capacity, layout->column_count + 1))
        return error_out_of_memory(error);
    if (layout_has(layout, column.role, column.role)) column.role = ROLE_NONE;
    if (column.components == 0) column.components = 1;
    layout->roles |= 1U << column.role;
    layout->has_lists |= column.is_list;
    layout->columns[layout->column_count++] = column;
    if (column.role != ROLE_NONE || !column.optional) layout->needed_count = layout->column_count;
    return true;
}

void layout_release(RecordLayout *layout) {
    fields_destroy(layout->fields, layout->field_count);
    free(layout->columns);
    *layout = (RecordLayout){0};
}

Column *layout_find(const RecordLayout *layout, Role role) {
    for (size_t i = 0; i < layout->column_count; i++)
        if (layout->columns[i].role == role) return &layout->columns[i];
    return NULL;
}

// The type that holds all that the column can. Text may hold a fraction or nothing whatever its header says.
static ScalarType storage_type(const RecordLayout *layout, const Column *column) {
    size_t size = scalar_size(column->type);
    if (column->scale != 0 || size == 8) return SCALAR_FLOAT64;
    if (layout->encoding != ENCODING_TEXT && !column->has_no_data) return column->type;
    return size <= 2 || column->type == SCALAR_FLOAT32 ? SCALAR_FLOAT32 : SCALAR_FLOAT64;
}

// CloudCompare puts "scalar_" before each name.
static bool names_categories(Text name) {
    text_take(&name, "scalar_");
    return text_is(name, "classification") || text_is(name, "class") || text_is(name, "label");
}

// Columns of many components are feature histograms and the like, which no colour can show.
static bool can_be_field(const Column *column) {
    return !text_is_empty(column->name) && !column->is_list && column->type != SCALAR_NONE &&
           column->components <= FIELD_MAX_COMPONENTS;
}

static Field describe_field(const RecordLayout *layout, const Column *column, FieldDomain domain) {
    char name[FIELD_NAME_SIZE];
    size_t length = text_length(column->name);
    snprintf(name, sizeof name, "%.*s", length < sizeof name ? (int)length : FIELD_NAME_SIZE,
             column->name.at);
    Field field = field_named(name, domain, storage_type(layout, column), column->components);
    field.categorical = column->categorical || names_categories(column->name);
    return field;
}

bool layout_allocate_fields(RecordLayout *layout, FieldChoice choice, size_t count, Error *error) {
    assert(!layout->fields);
    for (size_t i = 0; i < layout->column_count; i++) {
        Column *column = &layout->columns[i];
        if (!can_be_field(column)) continue;
        Field field = describe_field(layout, column, choice.domain);
        // A colour's or a normal's component is kept a second time only for those who name it.
        bool is_component = column->role >= ROLE_NORMAL_X && column->role <= ROLE_BLUE;
        if (column->role != ROLE_NONE && choice.used >> column->role & 1 &&
            !(is_component && load_names_field(choice.def, field.name)))
            continue;
        if (!(choice.needed >> column->role & 1) && !load_wants_field(choice.def, field.name)) continue;
        // The columns point into the array, so it is never moved.
        if (!layout->fields) layout->fields = memory_array(layout->column_count - i, sizeof(Field));
        if (!layout->fields || !field_allocate(&field, count)) return error_out_of_memory(error);
        column->field = &layout->fields[layout->field_count++];
        *column->field = field;
        if (layout->needed_count <= i) layout->needed_count = i + 1;
    }
    return true;
}

void layout_take_fields(RecordLayout *layout, size_t count, Pool *pool, Field **fields, size_t *field_count) {
    for (size_t i = 0; i < layout->field_count; i++) field_measure(&layout->fields[i], count, pool);
    *fields = layout->fields;
    *field_count = layout->field_count;
    layout->fields = NULL;
    layout->field_count = 0;
}

// An integer type is the file's own, so each value fits it.
#define STORE_AS(type)                                                                           \
    for (size_t i = 0; i < count; i++) ((type *)field->values)[at + i * step] = (type)values[i]; \
    return

void column_store(const Column *column, size_t first, size_t count, uint32_t component,
                  const double *values) {
    const Field *field = column->field;
    assert(field && component < field->components);
    size_t step = field->components, at = first * step + component;
    switch (field->type) {
    case SCALAR_INT8:
        STORE_AS(int8_t);
    case SCALAR_UINT8:
        STORE_AS(uint8_t);
    case SCALAR_INT16:
        STORE_AS(int16_t);
    case SCALAR_UINT16:
        STORE_AS(uint16_t);
    case SCALAR_INT32:
        STORE_AS(int32_t);
    case SCALAR_UINT32:
        STORE_AS(uint32_t);
    case SCALAR_FLOAT32:
        STORE_AS(float);
    default:
        assert(field->type == SCALAR_FLOAT64);
        STORE_AS(double);
    }
}
