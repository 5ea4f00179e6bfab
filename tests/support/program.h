// Running the real program as a script would, with no display and an empty home.
#pragma once

#include "scene/colour.h"
#include "support/files.h"
#include "support/test.h"

#include <jansson.h>

typedef struct {
    int status;
    size_t out_size;
    char out[1 << 16], err[1 << 12]; // terminated
} Run;

// Runs a shell command in the scratch folder, in which `swoop` is the program that was built. The config
// file is the scratch file "config/swoop/config.json". SWOOP_UNDER_TEST may name the folder of another build.
Run run_shell(const char *format, ...) PRINTF_LIKE(1);

// These fail the test unless the command ends with status 0, or else with `status`, one line on stderr that
// holds `message`, and nothing on stdout.
Run must_run(const char *format, ...) PRINTF_LIKE(1);
void must_fail(int status, const char *message, const char *command);

#define assert_contains(text, part) test_assert_contains(text, part, __FILE__, __LINE__)
void test_assert_contains(const char *text, const char *part, const char *file, int line);

// One line of the output, for the caller to json_decref().
json_t *run_json_line(const Run *run, int line);
double json_number_at(const json_t *object, const char *key);

bool scratch_exists(const char *name);
// For the caller to free.
Pixel *scratch_read_png(const char *name, int width, int height);

// Writes an OBJ of the closed box from (0, 0, 0) to (2, 4, 6).
void scratch_cuboid(const char *name);
