// Files that are written whole or not at all, and the standard streams.
#pragma once

#include "base/error.h"

#include <stdio.h>

// Returns false, with errno set, if a write failed.
typedef bool OutputWriter(FILE *file, const void *context);

// Fills a temporary file beside `path`, and then renames it. Devices, pipes and "-", which is standard
// output, are written directly. The message names the file.
bool output_write(const char *path, OutputWriter *writer, const void *context, Error *error);

// Fails as output_write() would if the folder of `path` is missing, which is worth knowing before long work.
bool output_check_folder(const char *path, Error *error);

bool output_is_terminal(FILE *stream);
