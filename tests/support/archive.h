// 3MF packages put together by a test.
#pragma once

#include "support/models.h"

typedef struct {
    const char *name;
    const char *text; // or NULL, to take the file at `path`
    const char *path;
} ArchiveEntry;

// Writes a ZIP file and returns its path, as in SCRATCH_ZIP("a.3mf", {ROOT_PART, "<model/>"}).
#define SCRATCH_ZIP(name, ...) scratch_zip(name, (ArchiveEntry[]){__VA_ARGS__, {0}})
const char *scratch_zip(const char *name, const ArchiveEntry *entries);

#define ROOT_PART "3D/3dmodel.model"
#define MODEL(resources, build) \
    "<model>\n<resources>" resources "</resources>\n<build>" build "</build></model>"
// A rectangle of 2 by 1 has these corners, and its triangles, each of area 1, take further attributes.
#define RECTANGLE_VERTICES                                                                        \
    "<vertices><vertex x='0' y='0' z='0'/><vertex x='2' y='0' z='0'/><vertex x='2' y='1' z='0'/>" \
    "<vertex x='0' y='1' z='0'/></vertices>"
#define RECTANGLE(first, second)                                                        \
    "<mesh>" RECTANGLE_VERTICES "<triangles><triangle v1='0' v2='1' v3='2' " first "/>" \
    "<triangle v1='0' v2='2' v3='3' " second "/></triangles></mesh>"

// The colour of an instance's triangle, which has the same at all its corners.
Pixel triangle_colour(const Scene *scene, size_t instance, size_t triangle);
