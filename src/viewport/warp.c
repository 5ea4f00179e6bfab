#include "viewport/warp.h"

#include "base/error.h"
#include "base/memory.h"
#include "base/pool.h"
#include "scene/cells.h"
#include "scene/field.h"
#include "scene/mesh.h"
#include "scene/mesh_bounds.h"

static const Field *displacements(const Field *fields, size_t count, const char *name) {
    const Field *field = fields_find(fields, count, name, FIELD_ON_POINTS);
    return field && warp_suits(field) ? field : NULL;
}

static void displace(float *positions, size_t count, const Field *field, double scale) {
    for (size_t i = 0; i < count; i++)
        for (int axis = 0; axis < (int)field->components; axis++)
            positions[3 * i + (size_t)axis] =
                (float)(positions[3 * i + (size_t)axis] + scale * field_value(field, i, axis));
}

bool warp_scene(Scene *scene, const char *name, double scale, Pool *pool, Error *error) {
    for (Mesh *mesh = scene->meshes; mesh < scene->meshes + scene->mesh_count; mesh++) {
        const Field *field = displacements(mesh->fields, mesh->field_count, name);
        if (field && (mesh->paged || mesh->deforms))
            scene_warn(scene, "--warp leaves paged and animated meshes as they are");
        if (!field || mesh->paged || mesh->deforms) continue;
        displace(mesh->positions, mesh->vertex_count, field, scale);
        free(mesh->normals);
        mesh->normals = NULL;
        mesh->bounds = mesh_measure_bounds(mesh, NULL, pool);
        CellMesh *cells = mesh->volume;
        field = cells ? displacements(cells->fields, cells->field_count, name) : NULL;
        if (field && !cell_mesh_spell_positions(cells)) return error_out_of_memory(error);
        if (field) displace(cells->positions, cells->point_count, field, scale);
    }
    return true;
}

bool warp_check(const Scene *scene, const char *name, Error *error) {
    for (const Mesh *mesh = scene->meshes; mesh < scene->meshes + scene->mesh_count; mesh++)
        if (displacements(mesh->fields, mesh->field_count, name)) return true;
    return error_set(error, "--warp: '%s' is no vector on the points; --info lists the fields", name);
}
