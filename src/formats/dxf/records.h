// A DXF file is a run of groups, each a code and a value, in text or in binary. A group with code 0 starts a
// record, such as an entity, and names its type.
#pragma once

#include "formats/common/text.h"

typedef struct {
    int code;
    Text text;     // if the code is that of a string
    double number; // otherwise
} DxfGroup;

// The file, and its current record.
typedef struct {
    const InputFile *input;
    Text rest;
    int code_size;  // in bytes; 0 in text
    DxfGroup ahead; // the next record's type
    const char *consumed;

    Text type;
    DxfGroup *groups; // to free()
    size_t count, capacity;
} DxfRecords;

Match dxf_probe(const InputFile *input);

bool dxf_records_open(DxfRecords *records, const InputFile *input, Error *error);
// Fails at the end of the file, so stop at the record EOF.
bool dxf_records_next(DxfRecords *records, Error *error);
// Puts the current record's line or offset before the message, and returns false.
bool dxf_blame(const DxfRecords *records, Error *error);

// Each of these reads the first group with the code.
double dxf_number(const DxfRecords *record, int code, double otherwise);
int dxf_integer(const DxfRecords *record, int code, int otherwise);
Text dxf_text(const DxfRecords *record, int code); // empty if there is none
// y and z have codes 10 and 20 higher.
Vec3 dxf_point(const DxfRecords *record, int code, Vec3 otherwise);

static inline int dxf_whole(double number) {
    return isnan(number) ? 0 : (int)clamp(number, -INT32_MAX, INT32_MAX);
}
