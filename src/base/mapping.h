// Files mapped into memory, which another program may cut short without ending this one.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct Mapping Mapping;

// Maps the first `size` bytes for reading. Any that the file then loses read as zeros, on this thread and on
// those of thread_start(). NULL if it cannot be mapped. The thread that opens a mapping closes it.
Mapping *mapping_open(int descriptor, size_t size);
void mapping_close(Mapping *mapping);

const uint8_t *mapping_bytes(const Mapping *mapping);
// Whether zeros have been read in place of bytes that were gone, or that the disk did not deliver.
bool mapping_lost_bytes(const Mapping *mapping);
