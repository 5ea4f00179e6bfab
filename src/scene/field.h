// A named quantity with a value at each point or cell of a mesh: intensity, class, stress. Values keep the
// file's own type, so a class costs a byte and a GPS time loses no digit. Shading turns them into colours.
#pragma once

#include "base/pool.h"
#include "base/scalar.h"

#include <assert.h>
#include <math.h>
#include <stdbool.h>

enum { FIELD_NAME_SIZE = 128, FIELD_MAX_LABELS = 32 };
enum { FIELD_MAX_COMPONENTS = 16 }; // a 4 by 4 tensor
enum { FIELD_MAGNITUDE = -1 };      // as a component: a vector's length, or a scalar as it is

// A mesh's points are its vertices, and its cells are its primitives.
typedef enum { FIELD_ON_POINTS, FIELD_ON_CELLS } FieldDomain;

// Distinct values in rising order. A count above FIELD_MAX_LABELS says only that there are too many to list.
typedef struct {
    double values[FIELD_MAX_LABELS];
    int count;
} Labels;

void labels_add(Labels *labels, double value);
void labels_merge(Labels *labels, const Labels *more);

typedef struct {
    char name[FIELD_NAME_SIZE];
    FieldDomain domain;
    ScalarType type;
    uint32_t components; // 1 or more
    bool categorical;    // the values are labels, such as classes, and are never interpolated or averaged
    void *values;        // owned; the components of each point or cell lie together
    double min, max;     // of the finite magnitudes; min > max if there are none
    double component_min[FIELD_MAX_COMPONENTS], component_max[FIELD_MAX_COMPONENTS];
    Labels labels;        // if it is categorical
    uint32_t page_offset; // in a paged mesh: the bytes that each point has in the fields before this one
} Field;

// Letter case does not matter, since programs disagree about it. NULL if there is none. A name may stand both
// on points and on cells, and then `preferred` decides.
const Field *fields_find(const Field *fields, size_t count, const char *name, FieldDomain preferred);

// A field without values yet. A long name is cut short.
// A name that stands for another quantity, such as z or part, becomes z_field or part_field.
Field field_named(const char *name, FieldDomain domain, ScalarType type, uint32_t components);
// In a CAD model, each triangle has the number of the face that it is part of. Outlines run between those.
#define FACE_FIELD "face"

static inline Field field_of_faces(uint32_t *numbers) {
    Field field = field_named(FACE_FIELD, FIELD_ON_CELLS, SCALAR_UINT32, 1);
    field.categorical = true;
    field.values = numbers;
    return field;
}

// If a mesh has such a field, it is its first.
static inline bool field_is_faces(const Field *field) {
    return field->domain == FIELD_ON_CELLS && field->type == SCALAR_UINT32 && field->categorical &&
           strcmp(field->name, FACE_FIELD) == 0;
}

// Makes room for `count` points or cells, uninitialised. Returns false when out of memory.
bool field_allocate(Field *field, size_t count);
// Makes `to` a field like `from`, whose value i is value indices[i] of `from`. Returns false when out of
// memory. The range is copied, and so may be wider than the values.
bool field_gather(Field *to, const Field *from, const uint32_t *indices, size_t count);
// Sets the ranges and the labels. The pool may be NULL.
void field_measure(Field *field, size_t count, Pool *pool);
void field_release(Field *field);
// Widens the ranges and the labels to hold those of another field of the same shape.
void field_merge_ranges(Field *field, const Field *other);
// Releases each, and frees the array.
void fields_destroy(Field *fields, size_t count);

// The bytes of one point or cell.
static inline size_t field_stride(const Field *field) { return field->components * scalar_size(field->type); }

// `values` are laid out as the field's own.
static inline double field_value_among(const Field *field, const void *values, size_t index, int component) {
    assert(component >= FIELD_MAGNITUDE && component < (int)field->components);
    const uint8_t *first = (const uint8_t *)values + index * field_stride(field);
    size_t size = scalar_size(field->type);
    if (field->components == 1) return scalar_read(field->type, first);
    if (component != FIELD_MAGNITUDE) return scalar_read(field->type, first + (size_t)component * size);
    double squares = 0;
    for (size_t i = 0; i < field->components; i++) {
        double value = scalar_read(field->type, first + i * size);
        squares += value * value;
    }
    return sqrt(squares);
}

static inline double field_value(const Field *field, size_t index, int component) {
    return field_value_among(field, field->values, index, component);
}
