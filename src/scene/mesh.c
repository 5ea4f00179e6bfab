#include "scene/mesh.h"

#include "base/memory.h"

#include "scene/cells.h"
#include "scene/splats.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

bool mesh_add_field(Mesh *mesh, Field *field) {
    assert(field->type != SCALAR_NONE && field->components > 0);
    Field *fields = realloc(mesh->fields, (mesh->field_count + 1) * sizeof *fields);
    if (!fields) {
        field_release(field);
        return false;
    }
    mesh->fields = fields;
    fields[mesh->field_count++] = *field;
    field->values = NULL;
    return true;
}

const Field *mesh_find_field(const Mesh *mesh, const char *name, FieldDomain preferred) {
    return fields_find(mesh->fields, mesh->field_count, name, preferred);
}

bool mesh_allocate_like(Mesh *mesh, const Mesh *like, size_t count) {
    mesh->positions = memory_array(count, sizeof(float[3]));
    mesh->normals = like->normals ? memory_array(count, sizeof(float[3])) : NULL;
    mesh->colours = like->colours ? memory_array(count, sizeof(Pixel)) : NULL;
    for (size_t i = 0; i < like->field_count; i++) {
        Field field = like->fields[i];
        field.values = NULL;
        if (!field_allocate(&field, count) || !mesh_add_field(mesh, &field)) return false;
    }
    return mesh->positions && (mesh->normals || !like->normals) && (mesh->colours || !like->colours);
}

void mesh_release(Mesh *mesh) {
    paged_release(mesh->paged);
    mesh->paged = NULL;
    cell_mesh_release(mesh->volume);
    mesh->volume = NULL;
    splats_release(mesh->splats);
    mesh->splats = NULL;
    free(mesh->positions);
    free(mesh->normals);
    free(mesh->colours);
    free(mesh->indices);
    free(mesh->face_colours);
    free(mesh->hidden_edges);
    mesh->positions = mesh->normals = NULL;
    mesh->colours = mesh->face_colours = mesh->indices = NULL;
    mesh->hidden_edges = NULL;
    fields_destroy(mesh->fields, mesh->field_count);
    mesh->fields = NULL;
    mesh->field_count = 0;
    for (int set = 0; set < MESH_UV_SETS; set++) {
        free(mesh->uvs[set]);
        mesh->uvs[set] = NULL;
    }
}
