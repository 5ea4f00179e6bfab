// Records in text, one a line.
#pragma once

#include "formats/common/record.h"

// The cell at which a line failed. Making a message of it counts lines, so that is a step of its own.
typedef struct {
    const Column *column;
    Text cell;
    bool missing; // the line ended before it
} RecordFault;

// Parses record number `index` into the layout's fields, and into a slot of the batch for every role.
bool record_parse(const RecordLayout *layout, Text line, size_t index, RecordBatch *batch, size_t slot,
                  RecordFault *fault);

// Sets the message, and returns false.
bool record_report(const RecordLayout *layout, const RecordFault *fault, const InputFile *input,
                   Error *error);
