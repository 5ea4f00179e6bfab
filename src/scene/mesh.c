#include "scene/mesh.h"

#include <stdlib.h>

void mesh_release(Mesh *mesh) {
    free(mesh->positions);
    free(mesh->normals);
    free(mesh->colours);
    free(mesh->indices);
    free(mesh->face_colours);
    free(mesh->hidden_edges);
    mesh->positions = mesh->normals = NULL;
    mesh->colours = mesh->face_colours = mesh->indices = NULL;
    mesh->hidden_edges = NULL;
    for (int set = 0; set < MESH_UV_SETS; set++) {
        free(mesh->uvs[set]);
        mesh->uvs[set] = NULL;
    }
}
