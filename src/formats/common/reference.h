// Finding the files that a model refers to, by names that were right on its author's machine.
#pragma once

#include "base/file.h"
#include "formats/reader.h"

enum { REFERENCE_MAX_PATH = 4096 };

// Looks for a local regular file: as named, relative to the input's folder; then under ever
// shorter endings of the name, as for C:\Users\me\maps\wood.png; then in a `textures` folder. Backslashes
// are slashes, and letter case does not matter.
bool reference_find(const InputFile *input, const char *name, char path[REFERENCE_MAX_PATH]);
// For a file that the input names but that is not read, so that nothing is written over it.
void reference_note(const InputFile *input, const char *name);

// Opens the file whose path is the input's with `ending` in place of its extension, or else after it.
bool reference_open_sidecar(const InputFile *input, const char *ending, File *file);

// Finds it near the source or one of its parents, and opens it within the size limit. The message starts with
// `name`.
bool reference_open(const InputFile *input, const char *name, File *file, Error *error);
// The same for a file that may be large. The caller ends with file_check_unchanged().
bool reference_map(const InputFile *input, const char *name, File *file, Error *error);
