// A file as the benchmark's programs want it: indexed meshes in one space. It shares only the
// readers with swoop, so the peers' pictures are a check on the clusters and the renderer.
#pragma once

#include "scene/scene.h"

typedef struct {
    Scene *scene; // for its materials and textures
    Mesh *meshes; // one for each instance that is shown. Triangles and lines have indices
    size_t mesh_count;
    Bounds bounds; // in the file's coordinates. The meshes are moved so that its centre is their origin
} Model;

// These programs run once, so they exit with a message on any failure and free nothing at the end.
_Noreturn void bench_fail(const char *message);
void *bench_array(size_t count, size_t size); // zeroed

Model model_load(const char *path, Pool *pool);

// Joins equal vertices, and orders the rest by their first use.
void model_weld(Mesh *mesh);
// Sets each vertex's normal to the mean of its triangles' normals, weighted by their areas.
void model_find_normals(Mesh *mesh);
