// Records in binary, where each value lies at a place that can be worked out.
#pragma once

#include "formats/common/record.h"

// The columns' offsets count from `bytes`, where the record of number `first` is.
typedef struct {
    const uint8_t *bytes;
    size_t first;
} Records;

static inline const uint8_t *records_find(Records records, const Column *column, size_t number) {
    return records.bytes + column->offset + (number - records.first) * column->stride;
}

// Decodes `count` records, from number `first` on, into the layout's fields and into the batch's slots for
// `roles`. The caller has checked that the records are there.
void records_decode(const RecordLayout *layout, Records records, size_t first, size_t count, RoleSet roles,
                    RecordBatch *batch);

// The column of role `first`, if it and the two roles after it lie side by side as `type` in this machine's
// own form, and so can be copied as they are. Otherwise NULL.
const Column *records_find_triple(const RecordLayout *layout, Role first, ScalarType type);
