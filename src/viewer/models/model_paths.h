// What is shown, or is to be: some files together, or a built-in scene.
#pragma once

#include "base/folder.h"
#include "settings/settings.h"

typedef struct {
    PathList files;
    BuiltinScene scene; // when there are no files
} ModelPaths;

// A folder stands for its first model, or for all of them. On failure these leave nothing to release.
bool model_paths_from(ModelPaths *paths, const char *const *names, size_t count, FileMode mode, Error *error);
bool model_paths_copy(ModelPaths *copy, const ModelPaths *paths, Error *error);
// The next (+1) or previous (-1) model in the folder of the first file. After the last comes the first.
bool model_paths_neighbour(ModelPaths *neighbour, const ModelPaths *paths, int direction, Error *error);
void model_paths_release(ModelPaths *paths);

bool model_paths_equal(const ModelPaths *a, const ModelPaths *b);
// Standard input cannot be read a second time.
bool model_paths_are_piped(const ModelPaths *paths);

typedef struct {
    char text[320];
} ModelName;

// For people: the first file's name without its folder, and how many more there are.
ModelName model_paths_name(const ModelPaths *paths);
// The first file's name without its folder and extension.
ModelName model_paths_stem(const ModelPaths *paths);
