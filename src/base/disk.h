// Working files that several threads read and write at any place. Failures leave their cause in errno.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { NO_DESCRIPTOR = -1 };

// With any parents that are missing, for this user alone.
bool disk_make_folder(const char *path);

// Replaces the six X that end `path`. The file is this user's alone, and is held until it is closed.
int disk_create(char *path);
// Whether nobody holds a file that disk_create() made, because its maker has ended.
bool disk_is_abandoned(const char *path);

// Opens a regular file for reading.
int disk_open(const char *path);
int disk_duplicate(int descriptor);
void disk_close(int descriptor); // accepts NO_DESCRIPTOR

// All of the bytes, or failure.
bool disk_read(int descriptor, uint64_t offset, void *bytes, size_t size);
bool disk_write(int descriptor, uint64_t offset, const void *bytes, size_t size);
// Has the system take that part of the file to the disk now, without waiting for it. It stays in the cache.
void disk_start_writing(int descriptor, uint64_t offset, uint64_t size);

typedef struct {
    uint64_t size;
    double modified; // in seconds since 1970
} DiskFacts;

// Zeros if there is no such file.
DiskFacts disk_facts(const char *path);
uint64_t disk_size(int descriptor);
// Sets the time of modification to the present.
void disk_touch(int descriptor);
// The present, as DiskFacts has it.
double disk_now(void);
