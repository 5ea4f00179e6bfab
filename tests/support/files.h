// Small files written by a test, and loading them.
#pragma once

#include "formats/load.h"

#include <stdlib.h>

// Bytes put together piece by piece. Start from {0}, and free() `data`.
typedef struct {
    uint8_t *data;
    size_t size, capacity;
} Bytes;

void bytes_add(Bytes *bytes, const void *data, size_t size);
void bytes_print(Bytes *bytes, const char *format, ...) PRINTF_LIKE(2);
// Little-endian, as in BYTES_ADD(&file, float, 0, 1, 2).
#define BYTES_ADD(bytes, type, ...) bytes_add(bytes, (type[]){__VA_ARGS__}, sizeof((type[]){__VA_ARGS__}))

// A path in a folder of this program's own, which is removed at exit. Folders in `name` are made. The
// string lasts as long as the program.
const char *scratch_path(const char *name);
// These write the file and return its path.
const char *scratch_write(const char *name, const void *data, size_t size);
const char *scratch_text(const char *name, const char *text);
const char *scratch_png(const char *name, const Pixel *pixels, int width, int height);

// These load the content as though it were the scratch file `name`, on two threads, and fail the test if
// it is refused. The caller destroys the scene.
Scene *must_load(const char *name, const void *data, size_t size);
Scene *must_load_text(const char *name, const char *text);
Scene *must_load_file(const char *path);

// These fail the test unless the content is refused with a message that names the file and holds `cause`.
void must_refuse(const char *name, const void *data, size_t size, const char *cause);
void must_refuse_text(const char *name, const char *text, const char *cause);

// The same for a file on disk, in a child process that may map only `spare_mib` more memory. There is no cap
// under a sanitizer, which would abort at it.
void must_refuse_capped(const char *path, int spare_mib, const char *cause);
bool memory_can_be_capped(void);

// Where a corner of an instance's primitive lies in the scene.
Vec3 placed_corner(const Scene *scene, size_t instance, size_t primitive, int corner);

// The path of a file under ../shared/models, which lasts as long as the program. Skips the test without it.
const char *shared_model(const char *name);
