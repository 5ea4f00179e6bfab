// What the records of each LAS point format hold.
#pragma once

#include "formats/common/record.h"

// Formats 6 to 10 came with LAS 1.4, and have room for more returns and classes.
enum { FIRST_EXTENDED_FORMAT = 6, POINT_FORMAT_COUNT = 11 };

// In bytes. A file may add bytes of its own to each record.
size_t point_format_size(size_t format);

// Adds the format's columns, under laspy's names. The coordinates are left unscaled.
bool point_format_describe(size_t format, size_t record_size, RecordLayout *layout, Error *error);

// The byte of each record that holds the flag for a point that is to be treated as deleted, and that flag.
enum { POINT_FLAGS_OFFSET = 15 };
uint8_t point_format_withheld_bit(size_t format);
