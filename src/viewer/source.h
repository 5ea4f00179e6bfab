// What is shown, or is to be: some files together, or a built-in scene.
#pragma once

#include "base/folder.h"
#include "formats/builtin.h"

typedef struct {
    PathList files;
    BuiltinScene scene; // when there are no files
} Source;

// A folder stands for its first model. On failure these leave nothing to release.
bool source_from_paths(Source *source, const char *const *paths, size_t count, Error *error);
bool source_copy(Source *copy, const Source *source, Error *error);
// The next (+1) or previous (-1) model in the folder of the first file. After the last comes the first.
bool source_neighbour(Source *neighbour, const Source *source, int direction, Error *error);
void source_release(Source *source);

bool source_equals(const Source *a, const Source *b);
// Standard input cannot be read a second time.
bool source_is_piped(const Source *source);

typedef struct {
    char text[320];
} SourceName;

// For people: the first file's name without its folder, and how many more there are.
SourceName source_name(const Source *source);
// The first file's name without its folder and extension.
SourceName source_stem(const Source *source);
