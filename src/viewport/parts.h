// Parts as users name them: by name, by path, or by id, which is the index plus one.
#pragma once

#include "base/error.h"
#include "base/vec.h"
#include "scene/scene.h"
#include "settings/settings.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// What the user has made of a part.
enum { PART_HIDDEN = 1, PART_SEE_THROUGH = 2, PART_SELECTED = 4 };

typedef struct {
    char text[PART_MAX_FOLDER + 512];
} PartPath;

PartPath part_path(const Part *part);

// Gives those without a name their file's, or a number. Of several files, each becomes an assembly.
bool parts_name(Scene *scene, const Settings *settings, Error *error);

// Hides parts and makes them see-through, as the settings say. The others are as the file has them.
void parts_choose(Scene *scene, const Settings *settings);
// Whether each of the settings' patterns matches some part.
bool parts_check(const Scene *scene, const Settings *settings, Error *error);

// Makes the settings say, by ids, what has been made of each part. False if there are too many to list.
bool parts_describe(const Scene *scene, const uint8_t *states, Settings *settings);

typedef struct {
    uint64_t triangles;
    Bounds bounds;
} PartFigures;

// One for each part, to free(). The meshes must have their arrays. NULL when out of memory.
PartFigures *parts_measure(const Scene *scene);
