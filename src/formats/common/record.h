// Typed records, as PLY, OFF, PCD, LAS and CSV files hold them. A reader turns its header into a layout.
// record_binary.h and record_text.h then decode records into batches, and into the fields that are wanted.
#pragma once

#include "formats/common/row.h"

// What a column means to the geometry.
typedef enum {
    ROLE_NONE,
    ROLE_X,
    ROLE_Y,
    ROLE_Z,
    ROLE_NORMAL_X,
    ROLE_NORMAL_Y,
    ROLE_NORMAL_Z,
    ROLE_RED,
    ROLE_GREEN,
    ROLE_BLUE,
    ROLE_PACKED_COLOUR, // 0xRRGGBB in 32 bits
    ROLE_U,
    ROLE_V,
    ROLE_INTENSITY,
    ROLE_EDGE_FROM,
    ROLE_EDGE_TO,
    ROLE_TEXTURE,
    ROLE_CORNERS,    // a list
    ROLE_CORNER_UVS, // a list
    ROLE_COUNT
} Role;

// Bit r is set for role r.
typedef uint32_t RoleSet;

static inline RoleSet roles_from(Role first, Role last) { return (2U << last) - (1U << first); }

typedef struct {
    Text name; // borrowed; a column without one never becomes a field
    Role role;
    ScalarType type;
    uint32_t components; // neighbouring values, of which a role takes the first; 0 is taken as 1
    bool categorical;

    // In binary, the value of record i lies at byte offset + i * stride. In text, `offset` counts cells.
    size_t offset, stride;
    uint8_t first_bit, bit_count; // of an unsigned value that shares its bytes; a count of 0 takes all
    double scale, shift;          // in binary: the value is raw * scale + shift, unless the scale is 0
    double no_data;               // in binary: the raw value that stands for none, and reads as NaN
    bool has_no_data;
    bool optional; // in text: it reads as NaN where a line has no number for it

    // A list is its length and then that many values, so records that have one must be walked through.
    bool is_list;
    ScalarType length_type;

    Field *field; // where its values go, once layout_allocate_fields() has chosen it; otherwise NULL
} Column;

typedef enum { ENCODING_TEXT, ENCODING_LITTLE_ENDIAN, ENCODING_BIG_ENDIAN } Encoding;

// Starts with only its encoding and dialect set.
typedef struct {
    Encoding encoding;
    Dialect dialect; // of text
    Column *columns; // in text, from left to right
    size_t column_count, column_capacity;
    size_t needed_count; // the columns after these are optional and unwanted, so text is read no further
    RoleSet roles;
    bool has_lists;
    Field *fields; // owned until layout_take_fields()
    size_t field_count;
} RecordLayout;

// Appends a column, which loses its role if an earlier one has it.
bool layout_add(RecordLayout *layout, Column column, Error *error);
void layout_release(RecordLayout *layout);

static inline bool layout_has(const RecordLayout *layout, Role first, Role last) {
    return (layout->roles & roles_from(first, last)) == roles_from(first, last);
}

// NULL if no column has the role.
Column *layout_find(const RecordLayout *layout, Role role);

// Which columns become fields.
typedef struct {
    const LoadDef *def; // it names those that are wanted
    FieldDomain domain;
    RoleSet used;   // these go into the geometry instead
    RoleSet needed; // these are kept whether wanted or not
} FieldChoice;

// Makes room for the fields of `count` records. Records that were decoded before this are not in them.
bool layout_allocate_fields(RecordLayout *layout, FieldChoice choice, size_t count, Error *error);
// Measures the fields and hands over their array, into which the columns still point.
void layout_take_fields(RecordLayout *layout, size_t count, Pool *pool, Field **fields, size_t *field_count);

// Writes one component of `count` records, from number `first` on, into the column's field.
void column_store(const Column *column, size_t first, size_t count, uint32_t component, const double *values);

// Records are decoded a few at a time: enough to choose by type outside the inner loops, and few enough to
// stay in the first cache.
enum { BATCH_RECORDS = 128 };

typedef struct {
    double values[ROLE_COUNT][BATCH_RECORDS];
} RecordBatch;

static inline Vec3 batch_vector(const RecordBatch *batch, Role first, size_t slot) {
    return (Vec3){batch->values[first][slot], batch->values[first + 1][slot], batch->values[first + 2][slot]};
}
