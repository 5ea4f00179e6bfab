#include "api/arrays.h"

#include "api/context.h"
#include "base/memory.h"

static bool check_arrays(const swoop_mesh *arrays, Error *error) {
    if (arrays->vertex_count == 0 || !arrays->positions) return error_set(error, "the mesh has no positions");
    size_t primitive_count = arrays->triangle_count ? arrays->triangle_count : arrays->vertex_count;
    if (arrays->vertex_count > MESH_MAX_VERTICES || primitive_count > MESH_MAX_PRIMITIVES)
        return error_set(error, "the mesh is too large");
    if (!arrays->indices && 3 * arrays->triangle_count > arrays->vertex_count)
        return error_set(error, "without indices, %zu triangles need %zu vertices, not %zu",
                         arrays->triangle_count, 3 * arrays->triangle_count, arrays->vertex_count);
    for (size_t i = 0; arrays->indices && i < 3 * arrays->triangle_count; i++)
        if (arrays->indices[i] >= arrays->vertex_count)
            return error_set(error, "triangle %zu uses vertex %u, but there are only %zu", i / 3,
                             arrays->indices[i], arrays->vertex_count);
    for (size_t i = 0; i < arrays->field_count; i++) {
        const swoop_field *field = arrays->fields ? &arrays->fields[i] : NULL;
        if (!field || !field->name || !*field->name || !field->values || field->components < 1 ||
            field->components > FIELD_MAX_COMPONENTS)
            return error_set(error, "field %zu needs a name, values, and 1 to %d components", i,
                             FIELD_MAX_COMPONENTS);
    }
    return true;
}

static bool copy_arrays(const swoop_mesh *arrays, Mesh *mesh) {
    size_t count = arrays->vertex_count;
    bool indexed = arrays->triangle_count && arrays->indices;
    *mesh =
        (Mesh){.kind = arrays->triangle_count ? PRIMITIVE_TRIANGLES : PRIMITIVE_POINTS,
               .vertex_count = count,
               .primitive_count = arrays->triangle_count ? arrays->triangle_count : count,
               .positions = memory_copy(arrays->positions, count, sizeof(float[3])),
               .normals = arrays->normals ? memory_copy(arrays->normals, count, sizeof(float[3])) : NULL,
               .colours = arrays->colors ? memory_array(count, sizeof(Pixel)) : NULL,
               .indices = indexed ? memory_copy(arrays->indices, arrays->triangle_count, sizeof(uint32_t[3]))
                                  : NULL};
    if (!mesh->positions || (arrays->normals && !mesh->normals) || (arrays->colors && !mesh->colours) ||
        (indexed && !mesh->indices))
        return false;
    for (size_t i = 0; arrays->colors && i < count; i++) {
        const uint8_t *rgb = arrays->colors + 3 * i;
        mesh->colours[i] = pixel_from_bytes(rgb[0], rgb[1], rgb[2], 255);
    }
    return true;
}

static bool copy_fields(const swoop_mesh *arrays, Mesh *mesh, Pool *pool) {
    for (const swoop_field *given = arrays->fields; given && given < arrays->fields + arrays->field_count;
         given++) {
        Field field = field_named(given->name, given->on_triangles ? FIELD_ON_CELLS : FIELD_ON_POINTS,
                                  SCALAR_FLOAT64, (uint32_t)given->components);
        field.values =
            memory_copy(given->values, mesh_field_length(mesh, field.domain), field_stride(&field));
        if (!field.values) return false;
        field_measure(&field, mesh_field_length(mesh, field.domain), pool);
        if (!mesh_add_field(mesh, &field)) return false;
    }
    return true;
}

Scene *arrays_to_scene(const swoop_mesh *given, Pool *pool, Error *error) {
    swoop_mesh own, *arrays = &own;
    if (!context_take_struct(&own, sizeof own, given, offsetof(swoop_mesh, field_count), "mesh", error) ||
        !check_arrays(arrays, error))
        return NULL;
    Mesh mesh;
    Scene *scene = copy_arrays(arrays, &mesh) && copy_fields(arrays, &mesh, pool) ? scene_create() : NULL;
    if (!scene) {
        mesh_release(&mesh);
        error_out_of_memory(error);
        return NULL;
    }
    Material material = material_default();
    if (scene_add_model(scene, &mesh, &material, (Vec3){0, 0, 0}, pool, error)) return scene;
    scene_destroy(scene);
    return NULL;
}
