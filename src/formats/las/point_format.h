// What the records of each LAS point format hold.
#pragma once

#include "formats/common/record.h"

enum { POINT_FORMAT_COUNT = 11 };

// In bytes. A file may add bytes of its own to each record.
size_t point_format_size(size_t format);

// Adds the format's columns, under laspy's names. The coordinates are left unscaled.
bool point_format_describe(size_t format, size_t record_size, RecordLayout *layout, Error *error);
